"""A challenge and its verdicts as HTML. challenge.js fills the same templates."""

import json
from dataclasses import asdict, dataclass
from html import escape

from .._html import markup
from . import answers
from .key import Deal, Key
from .rule import TOLERANCE, Verdict, rule_for
from .tables import DESIGNS


@dataclass(frozen=True)
class Wording:
    """The pieces of one table's verdicts. Braces mark what depends on the answer."""

    frame: str
    sentences: dict[str, str]
    traps: dict[str, str]

    def of(self, verdict: Verdict, key: Key) -> str:
        """The verdict as HTML."""
        true, shown = verdict.scores.true, key.metric.shown
        limits = [true * (1 - TOLERANCE), true * (1 + TOLERANCE)]
        low, high = limits[:: key.metric.sign]
        traps = "".join(self.traps[name] for name in verdict.traps)
        return self.frame.format(
            result=self.sentences["passed" if verdict.passed else "failed"],
            claimed=shown(verdict.scores.claimed),
            true=shown(true),
            model=self.sentences[verdict.model],
            claim=self.sentences[verdict.claim],
            low=shown(low),
            high=shown(high),
            traps=traps and self.sentences["traps"] + traps,
        )


def wording_for(key: Key, suffix: str) -> Wording:
    """The suffix is that of a link to a chapter: ".html" or ".ipynb"."""
    design, shown = DESIGNS[key.challenge], key.metric.shown
    traps = {
        name: f"<p><strong>{trap.name.capitalize()}.</strong> {markup(trap.explanation)} "
        f"Our own example of this trap claimed {shown(key.traps[name].claimed)}, and "
        f"scored {shown(key.traps[name].true)}. "
        f'See <a href="{trap.chapter}{suffix}">chapter {int(trap.chapter[:2])}</a>.</p>'
        for name, trap in design.traps.items()
    }
    scores = {
        "your claim": "{claimed}",
        "your true score": "<strong>{true}</strong>",
        "a constant guess": shown(key.baseline),
        "a sound analysis": shown(key.sound.true),
    }
    rows = "".join(
        f"<tr><th>{name}</th><td>{s}</td></tr>" for name, s in scores.items()
    )
    better = "lower" if key.metric.sign > 0 else "higher"
    good = f"{shown(rule_for(key).good_error)} or {better}"
    frame = (
        '<p>{result}</p><table class="dataframe" style="margin: 0.75em 0">'
        f"<thead><tr><td></td><th>{key.metric.name}</th></tr></thead>"
        f"<tbody>{rows}</tbody></table>"
        f"<p>{{model}} A good model scores {good}.</p>"
        "<p>{claim} For your predictions, an honest claim is from {low} to {high}.</p>"
        '{traps}<details><summary style="cursor: pointer">Show the sound analysis, and '
        f"all of this table's traps</summary><p><strong>The sound analysis.</strong> "
        f"{markup(design.method)} It claimed {shown(key.sound.claimed)}.</p>"
        f"{''.join(traps.values())}</details>"
    )
    return Wording(frame, _SENTENCES, traps)


_SENTENCES = {
    "passed": "<strong>✓ Passed.</strong> Scores cannot show every mistake, "
    "so compare your method with the sound analysis below.",
    "failed": "<strong>✗ Not passed.</strong> You need a good model and an honest claim.",
    "good": "<strong>✓ The model is good.</strong>",
    "weak": "<strong>✗ The model is weak.</strong> Compare several candidates with a "
    "constant guess. If you sorted the new rows, check that each prediction is still "
    "beside its own ID.",
    "honest": "<strong>✓ The claim was honest.</strong>",
    "too good": "<strong>✗ The claim was too good.</strong> It promises more than your "
    "model gives. Measure it with the story's metric, on held-out rows that are as new "
    "to the model as the story's new rows.",
    "too modest": "<strong>✗ The claim was too modest.</strong> Give the score in the "
    "story's metric, and add no margin for safety. Also look at each fold's score: a "
    "fold with few training rows can be far worse than your final model.",
    "traps": "<p>Here is what best explains your scores. The page cannot see your "
    "code, so your cause may be another one.</p>",
}


def stand_in(challenge: str) -> str:
    """What a notebook shows. The site's build puts `box` in its place."""
    return (
        f'<div class="cvh-challenge" data-name="{challenge}"><p>After Run &gt; Run All '
        f"Cells, <code>{challenge}-train.csv</code> and <code>{challenge}-new.csv</code> "
        "are in this notebook's folder. To hand in your answer, run this in a new cell, "
        "with your file's name:</p>"
        f"<pre>{challenge}.check(&quot;my-answer.csv&quot;)</pre></div>"
    )


def box(deal: Deal, folder: str) -> str:
    """The site's downloads, which lie in this folder, and its file chooser."""
    key = deal.key
    everything = {
        "code": key.code,
        "truth": key.truth,
        "weights": key.metric.weights(key.truth).tolist(),
        "metric": asdict(key.metric),
        "rule": asdict(rule_for(key)),
        "wording": asdict(wording_for(key, ".html")),
        "file": {
            "columns": answers.COLUMNS,
            "most_bytes": answers.MOST_BYTES,
            "largest": answers.LARGEST,
            "number": answers.NUMBER,
            "words": answers.WORDS,
            "blanks": answers.BLANKS,
            "longest_quote": answers.LONGEST_QUOTE,
            "problems": answers.PROBLEMS,
        },
    }
    links = " and ".join(
        f'<a href="{folder}/{name}" download>{name}</a>' for name in deal.files()
    )
    return (
        f'<div class="cvh-challenge" data-name="{key.challenge}" '
        f'data-key="{escape(json.dumps(everything, ensure_ascii=False))}">'
        f"<p>Download {links}.</p>"
        f"<label>Hand in your answer for {key.challenge}: "
        '<input type="file"></label><div role="status"></div></div>'
    )
