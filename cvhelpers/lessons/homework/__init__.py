"""The challenge as homework. Run ``python -m cvhelpers.lessons.homework --help``."""
