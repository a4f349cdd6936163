"""Holding a result to the files of nuScenes' devkit."""

import json

import numpy as np

from trackscore.render.devkit_files import metrics_details, metrics_summary

# The devkit takes a distance from the squares of map coordinates, which loses digits.
_OF_DISTANCES = ("amotp", "motp")


def assert_close(found, wanted, key, where):
    found, wanted = (np.array(each, dtype=float) for each in (found, wanted))
    tolerance = 1e-7 if key in _OF_DISTANCES else 0 if key == "confidence" else 1e-10
    np.testing.assert_allclose(found, wanted, rtol=0, atol=tolerance, err_msg=f"{key} of {where}")


def assert_as_devkit(result, summary, details):
    ours = json.loads(metrics_summary(result, {}, 0))
    assert len(summary["label_metrics"]) == 17
    for key, by_class in summary["label_metrics"].items():
        assert list(ours["label_metrics"][key]) == list(by_class)
        assert_close(list(ours["label_metrics"][key].values()), list(by_class.values()), key, "the classes")
        assert_close(ours[key], summary[key], key, "all")
    curves = json.loads(metrics_details(result))
    for label, of_class in details.items():
        assert curves[label].keys() == of_class.keys()
        for key, curve in of_class.items():
            assert_close(curves[label][key], curve, key, label)
