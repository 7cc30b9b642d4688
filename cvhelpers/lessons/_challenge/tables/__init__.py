"""The three made-up tables, each with a sound analysis and its traps."""

from . import bikes, clinics, gym

DESIGNS = {"clinics": clinics.DESIGN, "bikes": bikes.DESIGN, "gym": gym.DESIGN}
