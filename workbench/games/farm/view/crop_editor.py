"""The part of the live board that adds and removes crops and pairs. Their numbers have sliders in the shared editor."""

import html
from typing import Any

import ipywidgets as widgets

from workbench.game.mending import Mended, mended
from workbench.games.farm.spec import FarmSpec, crop_removed, farm_spec, with_crop, with_pair
from workbench.games.farm.studies.crop_warnings import structural_warnings
from workbench.kit import Play, SpecError
from workbench.widgets.editor.table_bar import lines_html
from workbench.widgets.panel import Panel


class CropEditor:
    def __init__(self, panel: Panel, play: Play) -> None:
        self._play, self._shown = play, farm_spec(play.spec)

        def crop_menu(tooltip: str) -> Any:
            return panel.own(widgets.Dropdown(tooltip=tooltip, layout={"width": "130px"}))

        self._a, self._b, self._like = map(crop_menu, ("One crop of the pair", "The other", "An existing crop"))
        self._bonus = panel.own(widgets.FloatText(step=0.05, tooltip="The pair's bonus", layout={"width": "80px"}))
        self._name = panel.own(widgets.Text(placeholder="new crop's id", layout={"width": "130px"}))
        self._remarks, self._warnings = panel.own(widgets.HTML()), panel.own(widgets.HTML())
        set_pair = panel.button("Set pair", "Add the pair or change its bonus. 0 removes it", self._set_pair)
        add = panel.button("Add a crop like it", "A new crop with this one's numbers, and no pairs yet", self._add)
        remove = panel.button("Remove it", "Remove the crop in the menu, and its pairs", self._remove)
        rows = panel.row(self._a, self._b, self._bonus, set_pair), panel.row(self._like, self._name, add, remove)
        column = panel.column(*rows, self._remarks, self._warnings)
        self.widget = panel.own(widgets.Accordion([column], titles=["Crops and pairs"]))
        self._sync()
        self._b.index = min(1, len(self._b.options) - 1)
        for menu in (self._a, self._b):
            menu.observe(lambda _: self._show_bonus(), "value")
        self._show_bonus()
        panel.on_close(play.watch(lambda: None if play.spec is self._shown else self._sync()))

    def _sync(self) -> None:
        self._shown, self._remarks.value = farm_spec(self._play.spec), ""
        names = tuple(crop.id for crop in self._shown.crops)
        for menu in (self._a, self._b, self._like):
            if menu.options != names:
                chosen, menu.options = menu.value, names
                menu.value = chosen if chosen in names else names[0]
        self._show_bonus()
        self._warnings.value = "<br>".join(html.escape(text) for _, _, text in structural_warnings(self._shown))

    def _show_bonus(self) -> None:
        self._bonus.value = self._shown.partners(self._a.value).get(self._b.value, 0)

    def _use(self, edited: Mended[FarmSpec]) -> None:
        self._play.use(edited.spec)
        self._remarks.value = lines_html(edited.remarks)

    def _set_pair(self) -> None:
        self._use(mended(self._shown, with_pair(self._shown, self._a.value, self._b.value, self._bonus.value)))

    def _add(self) -> None:
        if not (name := self._name.value.strip()):
            raise SpecError("Type an id for the new crop first")
        model = self._shown.crops[self._like.index]
        numbers = model.model_dump(exclude={"id", "name", "name_zh", "glyph"})
        self._use(mended(self._shown, with_crop(self._shown, name, **numbers)))
        self._name.value, self._a.value = "", name

    def _remove(self) -> None:
        self._use(crop_removed(self._shown, self._like.value))
