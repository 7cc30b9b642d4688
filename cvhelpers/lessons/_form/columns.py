"""The form's choice of columns, and the rows and features that follow from it."""

from typing import Any

import ipywidgets as ui
import pandas as pd

from ..._formatting import counted, listed
from .checkboxes import Checkboxes
from .controls import NOTHING, control, set_options


class ColumnChoices:
    """The target, the groups, the time and the columns to leave out."""

    def __init__(self) -> None:
        labels = {"y": "Target", "groups": "Groups", "time": "Time"}
        self.menus = {
            role: control(ui.Dropdown, label, options=[NOTHING])
            for role, label in labels.items()
        }
        self.unused = Checkboxes(description="Leave out")
        self._earlier: tuple[dict[str, str], list[str]] = {}, []

    def withdraw(self) -> None:
        """Offer no columns until a table has been read."""
        if self.unused.options:
            self._earlier = self.roles, self.unused.value
        self._show([], {}, [])

    def offer(self, names: list[str]) -> None:
        """Keep each choice whose column is still there, as in a file that was mended."""
        self._show(names, *self._earlier)

    def _show(self, names: list[str], roles: dict[str, str], unused: list[str]) -> None:
        for role, menu in self.menus.items():
            set_options(menu, names, roles.get(role, ""))
        self.unused.options = names
        self.unused.value = [name for name in unused if name in names]

    @property
    def roles(self) -> dict[str, str]:
        """The chosen columns, by their argument."""
        return {role: menu.value for role, menu in self.menus.items() if menu.value}

    @property
    def not_features(self) -> list[str]:
        """The time stays among the features, for trends and seasons."""
        names = [self.roles.get("y"), self.roles.get("groups"), *self.unused.value]
        return [name for name in dict.fromkeys(names) if name]

    def rows(self, table: pd.DataFrame) -> dict[str, Any]:
        """X, y, groups and time, without the rows that lack one of the last three."""
        roles = self.roles
        if len(set(roles.values())) < len(roles):
            raise ValueError(
                "“Target”, “Groups” and “Time” must be different columns. Change one."
            )
        table = table.dropna(subset=[*roles.values()])
        if table.empty:
            raise ValueError(
                f"No row has a value in {listed(roles.values())}. Choose other columns."
            )
        X = table.drop(columns=self.not_features)
        if X.empty:
            raise ValueError(
                "No column is left to predict from. Clear a box in “Leave out”, or "
                "choose another file."
            )
        return {"X": X, **{role: table[name] for role, name in roles.items()}}

    def what_is_left_out(self, table: pd.DataFrame) -> list[str]:
        """A sentence on the rows, and one on the columns, where there are any."""
        is_missing = table[[*self.roles.values()]].isna()
        lines = []
        if n_rows := is_missing.any(axis=1).sum():
            names = " or ".join(map(repr, is_missing.columns[is_missing.any()]))
            lines.append(
                f"Left out: {counted(n_rows, 'row')} with no value in {names}."
            )
        if unused := self.unused.value:
            lines.append(f"Left out: {listed(unused, len(unused))}.")
        return lines
