"""The version, in a module of its own so that the build can read it without importing the kernels."""

VERSION = "0.2.0"
