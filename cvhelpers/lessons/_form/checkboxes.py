"""A checkbox for each column. One widget holds them all, as a table may have thousands."""

import anywidget
import traitlets

_SCRIPT = """
function render({ model, el }) {
  const group = el.appendChild(document.createElement("fieldset"));
  const legend = document.createElement("legend");
  legend.textContent = model.get("description");
  const boxes = () => [...group.querySelectorAll("input")];

  function tick() {
    const chosen = new Set(model.get("value"));
    for (const box of boxes()) box.checked = chosen.has(box.value);
  }

  function list() {
    group.replaceChildren(legend);
    for (const name of model.get("options")) {
      const box = Object.assign(document.createElement("input"), { type: "checkbox" });
      box.value = name;
      group.appendChild(document.createElement("label")).append(box, name);
    }
    tick();
  }

  group.addEventListener("change", () => {
    model.set("value", boxes().filter((box) => box.checked).map((box) => box.value));
    model.save_changes();
  });
  model.on("change:options", list);
  model.on("change:value", tick);
  group.className = "cvh-checkboxes";
  list();
}
export default { render };
"""
_STYLE = """
.cvh-checkboxes { max-width: 40em; max-height: 12em; min-width: 0; overflow: auto;
  margin: .3em 2px; border: 1px solid var(--jp-border-color1) }
.cvh-checkboxes label { display: inline-block; padding: .3em 1em .3em 0 }
"""


class Checkboxes(anywidget.AnyWidget):
    """``value`` holds those of ``options`` that are ticked."""

    _esm, _css = _SCRIPT, _STYLE
    description = traitlets.Unicode().tag(sync=True)
    options = traitlets.List(traitlets.Unicode()).tag(sync=True)
    value = traitlets.List(traitlets.Unicode()).tag(sync=True)
