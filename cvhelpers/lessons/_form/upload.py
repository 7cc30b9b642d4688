"""Send a file from the browser to the notebook's folder, a piece at a time.

ipywidgets' FileUpload sends one message, and above 10 MB the server drops the connection.
"""

import filecmp
from collections.abc import Callable
from itertools import count
from pathlib import Path

import anywidget
import traitlets

from .limit import most_bytes, refuse_size

FOLDER = Path("uploads")

_SCRIPT = """
const PIECE = 2 ** 21;

function render({ model, el }) {
  const label = el.appendChild(document.createElement("label"));
  label.append(`Upload a file of up to ${model.get("most_megabytes")} MB: `);
  const input = label.appendChild(document.createElement("input"));
  input.type = "file";
  const status = el.appendChild(document.createElement("span"));
  let answer = () => {};
  model.on("msg:custom", (reply) => answer(reply.more));

  async function send(file) {
    for (let start = 0, more = true; more; start += PIECE) {
      status.textContent = ` Sending: ${Math.floor((100 * start) / (file.size || 1))}%`;
      const piece = await file.slice(start, start + PIECE).arrayBuffer();
      const answered = new Promise((resolve) => (answer = resolve));
      model.send({ name: file.name, size: file.size, start }, undefined, [piece]);
      more = await answered;
    }
  }

  input.addEventListener("change", async () => {
    if (!input.files.length) return;
    input.disabled = true;
    try {
      await send(input.files[0]);
      status.textContent = "";
    } catch {
      status.textContent = " The browser could not read that file. Choose it again.";
    }
    input.value = ""; // So that the same file can be chosen again, once it is mended.
    input.disabled = false;
  });
}
export default { render };
"""


class Upload(anywidget.AnyWidget):
    """A file chooser. It calls back when an upload starts, and when it ends or fails."""

    _esm = _SCRIPT
    most_megabytes = traitlets.Int().tag(sync=True)

    def __init__(
        self,
        on_start: Callable[[], None],
        on_file: Callable[[Path], None],
        on_error: Callable[[Exception], None],
    ) -> None:
        super().__init__(most_megabytes=most_bytes() // 10**6)
        self._on_start, self._on_file, self._on_error = on_start, on_file, on_error
        self.on_msg(lambda _, piece, buffers: self.receive(**piece, content=buffers[0]))

    def receive(self, name: str, size: int, start: int, content: bytes) -> None:
        """Store one piece, and tell the browser whether to send another."""
        name = Path(name).name
        part, more = FOLDER / f"{name}.part", False
        try:
            if not start:
                self._on_start()
                refuse_size(size)
                FOLDER.mkdir(exist_ok=True)
            with part.open("ab" if start else "wb") as file:
                file.write(content)
            more = start + len(content) < size
            path = None if more else keep(part, FOLDER / name)
        except (ValueError, OSError) as error:
            self._on_error(error)
            return
        finally:
            self.send({"more": more})
        if path:
            self._on_file(path)


def keep(part: Path, wanted: Path) -> Path:
    """Name the file, but never over another one: printed code may still read that."""
    path, numbers = wanted, count(2)
    while path.exists() and not filecmp.cmp(path, part, shallow=False):
        path = wanted.with_stem(f"{wanted.stem} ({next(numbers)})")
    return part.replace(path)
