"""AMOTA and AMOTP as the nuScenes devkit defines them."""
