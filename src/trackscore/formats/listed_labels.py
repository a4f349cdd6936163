"""More lines of the table of formats."""

from trackscore.formats.declaration import Format
from trackscore.formats.tools import label_studio, other_annotators
from trackscore.formats.tools.cvat import mot as cvat_mot

FORMATS: tuple[Format, ...] = (cvat_mot.CVAT_MOT, label_studio.LABEL_STUDIO, *other_annotators.FORMATS)
