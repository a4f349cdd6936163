"""sAMOTA, AMOTA and AMOTP as AB3DMOT defines them for KITTI (Weng et al. 2020)."""
