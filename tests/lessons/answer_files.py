"""Answer files as people save them, for the tests in Python and in the browser."""

import csv
import functools
import io

import numpy as np
import pandas as pd

from cvhelpers.lessons import Challenge

practice = functools.cache(Challenge)


def answer_with(key, *, error, claimed):
    """An answer that has about this true error, and claims that error."""
    truth, rng = np.array(key.truth), np.random.default_rng(0)
    if key.metric.is_for_classes:
        predictions = np.where(rng.random(len(truth)) < error, 1 - truth, truth)
    else:
        predictions = (truth + error * rng.choice([-1, 1], len(truth))).round(3)
    claim = round(key.metric.score_of(claimed), 4)
    return pd.DataFrame({"id": key.ids, "prediction": predictions, "claim": claim})


def sound_answer(key):
    return answer_with(key, error=key.sound.true, claimed=key.sound.true)


def saved(table, encoding="utf-8", index=False, **options):
    return table.to_csv(index=index, **options).encode(encoding)


def as_workbook(table):
    table.to_excel(stream := io.BytesIO())
    return stream.getvalue()


def changed(table, row, column, text):
    table = table.astype(object)
    table.loc[row, column] = text
    return saved(table)


# Each gives the verdict of the clean file.
SAME = {
    "pandas' index": lambda t: saved(t, index=True),
    "Excel in Europe": lambda t: saved(
        t, "utf-8-sig", sep=";", decimal=",", lineterminator="\r\n"
    ),
    "a sep line": lambda t: b"sep=;\n" + saved(t, sep=";"),
    "a title": lambda t: b"My answer\n\n" + saved(t),
    "quoted decimal commas": lambda t: saved(t, decimal=","),
    "tabs": lambda t: saved(t, sep="\t"),
    "bars": lambda t: saved(t, sep="|"),
    "spaces": lambda t: saved(t, sep=" "),
    "a space after each comma": lambda t: saved(t).replace(b",", b", "),
    "R": lambda t: saved(t, index=True, quoting=csv.QUOTE_NONNUMERIC),
    "old Mac line ends": lambda t: saved(t, lineterminator="\r"),
    "blank rows": lambda t: b"\n" + saved(t) + b",,\n\n",
    "shuffled": lambda t: saved(t.sample(frac=1, random_state=0).iloc[:, ::-1]),
    "capitals": lambda t: saved(t.rename(columns=str.upper)),
    "more columns": lambda t: saved(t.assign(note='a, "b"; c')[["note", *t]]),
    "an accent, on Windows": lambda t: saved(t.assign(by="René"), "cp1252"),
    "exponents": lambda t: saved(t.astype({"prediction": float}), float_format="%.6E"),
    "one claim": lambda t: saved(t.assign(claim=t["claim"].head(1))),
    "one claim, from R": lambda t: saved(t.assign(claim=t["claim"][:1]), na_rep="NA"),
}
SAME_FOR_CLASSES = {
    "booleans": lambda t: saved(t.astype({"prediction": bool})),
    "a percentage": lambda t: saved(t.assign(claim=f"{100 * t['claim'][0]:.2f}%")),
}
# Each with some words of its message.
BAD = {
    "a row too few": (lambda t: saved(t.drop(index=6)), "first missing ID is"),
    "a repeated ID": (
        lambda t: saved(t.iloc[[*t.index, 6]]),
        "0007 is in the file more",
    ),
    "an ID for another": (lambda t: changed(t, 6, "id", t["id"][2]), "0003 is in the"),
    "a blank ID": (lambda t: changed(t, 6, "id", ""), "is not an ID of this table"),
    "row numbers": (lambda t: saved(t.assign(id=t.index)), "“0” is not an ID"),
    "markup": (lambda t: changed(t, 6, "id", "<b>{}$&</b>"), "“<b>{}$&</b>” is not"),
    "text": (lambda t: changed(t, 6, "prediction", "many"), "0007 is “many”"),
    "a method": (lambda t: changed(t, 6, "prediction", "constructor"), "“constructor”"),
    "NaN": (lambda t: changed(t, 6, "prediction", "NaN"), "0007 is missing"),
    "a blank": (lambda t: changed(t, 6, "prediction", ""), "0007 is missing"),
    "infinity": (lambda t: changed(t, 6, "prediction", "inf"), "0007 is “inf”"),
    "overflow": (lambda t: changed(t, 6, "prediction", "1e999"), "0007 is “1e999”"),
    "no claim column": (lambda t: saved(t.drop(columns="claim")), "named “claim”"),
    "no id column": (lambda t: saved(t.drop(columns="id")), "named “id”"),
    "no claim": (lambda t: saved(t.assign(claim="")), "holds 0 different"),
    "two claims": (lambda t: changed(t, 6, "claim", "0.1"), "holds 2 different"),
    "a minus sign": (lambda t: saved(t.assign(claim=-0.5)), "The claim is “-0.5”"),
    "UTF-16": (lambda t: saved(t, "utf-16"), "is not UTF-8 text"),
    "a workbook": (lambda t: as_workbook(t.head()), "is a workbook"),
    "100 MB": (lambda t: saved(t).ljust(10**8), "is over 5 MB"),
}
BAD_FOR_CLASSES = {
    "probabilities": (lambda t: saved(t.assign(prediction=0.3)), "a class, 0 or 1"),
    "a claim of 71": (lambda t: saved(t.assign(claim=71)), "from 0 to 1"),
}
# Python and the browser word these in their own ways.
UNREADABLE = {
    "empty": (lambda t: b"", "is empty"),
    "a short row": (
        lambda t: saved(t) + b"a,1\n" + saved(t, header=False),
        r"Line \d+",
    ),
    "no header": (lambda t: saved(t, header=False), "column"),
    "no rows": (lambda t: saved(t.head(0)), "no rows|has 0 of"),
    "a column twice": (lambda t: saved(t[["prediction", *t]]), "prediction"),
}


def files_for(key):
    """The sound answer saved in each good way, and spoiled in each bad way."""
    table, is_for_classes = sound_answer(key), key.metric.is_for_classes
    same = SAME | (SAME_FOR_CLASSES if is_for_classes else {})
    bad = BAD | (BAD_FOR_CLASSES if is_for_classes else {})
    return (
        {name: save(table) for name, save in same.items()},
        {name: (save(table), words) for name, (save, words) in bad.items()},
    )
