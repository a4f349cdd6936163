"""The files of benchmarks with several cameras: CityFlow, WILDTRACK and MultiviewX."""
