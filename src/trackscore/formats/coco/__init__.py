"""COCO-style JSON: COCO-video, TAO and YouTube-VIS, and the results that refer to them."""
