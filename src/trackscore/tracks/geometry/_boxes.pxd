cdef enum:
    LEFT, TOP, RIGHT, BOTTOM, SIDES


# Rows of four numbers: left and top, then either right and bottom or, if `sized`, width and height.
cdef struct BoxArray:
    const double* numbers
    bint sized


cdef inline void read_corners(BoxArray boxes, Py_ssize_t row, double* corners) noexcept nogil:
    cdef const double* box = boxes.numbers + SIDES * row
    corners[LEFT], corners[TOP] = box[LEFT], box[TOP]
    corners[RIGHT] = box[LEFT] + box[RIGHT] if boxes.sized else box[RIGHT]
    corners[BOTTOM] = box[TOP] + box[BOTTOM] if boxes.sized else box[BOTTOM]
