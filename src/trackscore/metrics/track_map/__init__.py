"""Track mAP, as in TAO and YouTube-VIS."""
