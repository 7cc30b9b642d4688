// Judges an answer file on the site. It mirrors answers.py and rule.py, and gets every
// limit and text from them, in the box's data-key.

(() => {
  class BadAnswer extends Error {
    constructor(file, problem, ...facts) {
      super(file.problems[problem].replace(/\{\}/g, () => facts.shift()));
    }
  }

  function cellsOf(line, separator) {
    const cell = new RegExp(`[${separator}] *("(?:[^"]|"")*"|[^${separator}]*)`, "g");
    const cells = (separator + (separator === " " ? line.trim() : line)).matchAll(cell);
    return [...cells].map(([, text]) => text.replace(/^"(.*)"$/, "$1").trim());
  }

  // Each row as [id, prediction, claim].
  function readAnswer(text, file) {
    const unreadable = (why) => new BadAnswer(file, "unreadable", why);
    if (text.includes("\0")) throw new BadAnswer(file, "not text");
    const lines = text.split(/\r\n|\r|\n/);
    const isFilled = (line) => /[^\s,;|"]/.test(line);
    const hasNames = (line) => file.columns.every((name) => line.toLowerCase().includes(name));
    const header = lines.find(hasNames) ?? lines.find(isFilled); // A title may come first.
    if (!header) throw unreadable("The file is empty.");
    const separator = [..."\t;|, "].find((mark) => header.includes(mark)) ?? ",";
    const names = cellsOf(header.toLowerCase(), separator);
    const positions = file.columns.map((name) => {
      if (names.filter((other) => other === name).length === 1) return names.indexOf(name);
      throw new BadAnswer(file, "column", name);
    });
    const start = lines.indexOf(header);
    return lines.flatMap((line, n) => {
      if (n <= start || !isFilled(line)) return [];
      const cells = cellsOf(line, separator);
      if (cells.length !== names.length) {
        throw unreadable(`Line ${n + 1} does not have the header's ${names.length} cells.`);
      }
      return [positions.map((position) => cells[position])];
    });
  }

  function checkAnswer(rows, { code, truth, metric, file }) {
    const bad = (...details) => new BadAnswer(file, ...details);
    const quote = (text) => text.slice(0, file.longest_quote);
    const isBlank = (text) => file.blanks.includes(text.toLowerCase());
    const pattern = new RegExp(file.number);
    const number = (text) => {
      const [, digits, percent] = pattern.exec(text.toLowerCase()) ?? [];
      return Number(digits?.replace(",", ".")) / (percent ? 100 : 1);
    };

    const ids = truth.map((_, n) => `${code}-${String(n + 1).padStart(4, "0")}`);
    const known = new Set(ids);
    const cells = new Map();
    for (const [id, text] of rows) {
      if (!known.has(id)) throw bad("unknown id", quote(id), code);
      if (cells.has(id)) throw bad("repeated id", id);
      cells.set(id, text);
    }
    const missing = ids.find((id) => !cells.has(id));
    if (missing) throw bad("missing id", cells.size, ids.length, missing);

    const words = new Map(Object.entries(file.words));
    const predictions = ids.map((id) => {
      const text = cells.get(id);
      if (isBlank(text)) throw bad("blank", id);
      if (metric.is_for_classes) {
        const value = words.get(text.toLowerCase()) ?? number(text);
        if (value === 0 || value === 1) return value;
        throw bad("class", id, quote(text));
      }
      if (Math.abs(number(text)) < file.largest) return number(text);
      throw bad("number", id, quote(text));
    });

    const claims = [...new Set(rows.map((row) => row[2]).filter((c) => !isBlank(c)))];
    if (claims.length !== 1) throw bad("claims", claims.length);
    const claim = number(claims[0]);
    if (!(claim >= 0 && claim <= (metric.is_for_classes ? 1 : file.largest))) {
      throw bad(metric.is_for_classes ? "class claim" : "claim", quote(claims[0]));
    }
    return [predictions, claim];
  }

  function judge({ truth, weights, metric, rule }, predictions, score) {
    const claimed = metric.sign * (score - metric.perfect);
    const error = truth.reduce((sum, y, n) => sum + weights[n] * Math.abs(predictions[n] - y), 0);
    const model = error <= rule.good_error ? "good" : "weak";
    let claim = claimed < error ? "too good" : "too modest";
    if (Math.abs(claimed - error) <= rule.tolerance * error) claim = "honest";

    function nearest(suspects) {
      const distance = ({ scores }) =>
        Math.abs(scores.claimed - claimed) + Math.abs(scores.true - error);
      const limit = Math.min(...suspects.map(distance)) + rule.as_near;
      return suspects.filter((s) => s.name && distance(s) <= limit).map((s) => s.name);
    }
    const traps = new Set([
      ...(model === "weak" ? nearest(rule.model_suspects) : []),
      ...(claim === "too good" ? nearest(rule.claim_suspects) : []),
    ]);
    const passed = model === "good" && claim === "honest";
    return { claimed, error, model, claim, traps: [...traps], passed };
  }

  // It holds numbers, but no text, from the answer.
  function verdictHtml(verdict, { metric, rule, wording }) {
    const shown = (error) => (metric.perfect + metric.sign * error).toFixed(metric.decimals);
    const limit = (side) => shown(verdict.error * (1 + side * metric.sign * rule.tolerance));
    const traps = verdict.traps.map((name) => wording.traps[name]).join("");
    const pieces = {
      result: wording.sentences[verdict.passed ? "passed" : "failed"],
      claimed: shown(verdict.claimed),
      true: shown(verdict.error),
      model: wording.sentences[verdict.model],
      claim: wording.sentences[verdict.claim],
      low: limit(-1),
      high: limit(1),
      traps: traps && wording.sentences.traps + traps,
    };
    return wording.frame.replace(/\{(\w+)\}/g, (_, name) => pieces[name]);
  }

  function addChecker(box) {
    const key = JSON.parse(box.dataset.key);
    const input = box.querySelector("input");
    const status = box.querySelector("[role=status]");
    input.addEventListener("change", async () => {
      const [answer] = input.files;
      if (!answer) return;
      delete box.dataset.verdict;
      status.innerHTML = "<p><em></em></p>";
      status.querySelector("em").textContent = answer.name;
      try {
        if (answer.size > key.file.most_bytes) throw new BadAnswer(key.file, "size");
        // Unlike answer.text(), this reads UTF-8 alone in every browser.
        const text = new TextDecoder().decode(await answer.arrayBuffer());
        const rows = readAnswer(text, key.file);
        const verdict = judge(key, ...checkAnswer(rows, key));
        status.insertAdjacentHTML("beforeend", verdictHtml(verdict, key));
        box.dataset.verdict = verdict.passed ? "passed" : "failed";
      } catch (error) {
        status.insertAdjacentHTML("beforeend", "<p><strong>Not judged.</strong> </p>");
        status.lastChild.append(error.message);
        box.dataset.verdict = "unread";
      }
      input.value = ""; // So that the same file can be chosen again, once it is mended.
    });
  }

  document.addEventListener("DOMContentLoaded", () => {
    document.querySelectorAll(".cvh-challenge[data-key]").forEach(addChecker);
  });
})();
