"""A column of JSON objects in one pass, where Python takes one for the values and one for their types."""


def values_under(list objects, str key):
    """Each object's value, or None; and the types among those."""
    cdef list values = []
    cdef set types = set()
    cdef dict each
    latest = None
    for each in objects:
        value = each.get(key)
        values.append(value)
        if type(value) is not latest:
            latest = type(value)
            types.add(latest)
    return values, types
