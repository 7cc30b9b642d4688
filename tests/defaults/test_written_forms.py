"""Times of day, periods and numbers with a mark, as people write them in a column."""

import numpy as np
import pandas as pd
import pytest

import cvhelpers as cvh
from tests.helpers import codes, finding

CLOCKS = {
    "22:50": lambda t: t.strftime("%H:%M"),
    "seconds": lambda t: t.strftime("%H:%M:%S"),
    "10:50 PM": lambda t: t.strftime("%I:%M %p"),
    "22.50.00": lambda t: t.strftime("%H.%M.00"),
    "time objects": lambda t: t.time,
}


@pytest.mark.parametrize("spell", CLOCKS.values(), ids=CLOCKS)
def test_a_time_of_day_is_a_number(spell, rng):
    minutes = rng.integers(24 * 60, size=200)
    X = pd.DataFrame({"at": spell(pd.to_datetime(minutes, unit="m"))})
    report = cvh.select_model(X, minutes / 60 + rng.normal(0, 0.3, 200), cv=2)
    assert report.test.value < 0.4 and "time-column" not in codes(report)
    assert "times of day" in report.method
    new = pd.DataFrame({"at": ["6:00", "18:00:00", "6:00 pm"]})
    assert report.model.predict(new) == pytest.approx([6, 18, 18], abs=0.3)
    with pytest.raises(ValueError, match="unlike the training"):
        report.model.predict(pd.DataFrame({"at": ["2024-01-13 06:00"]}))


@pytest.mark.parametrize("first", [0, 1])
def test_the_hours_of_hourly_readings_are_no_subject(first, rng):
    hour = np.arange(24 * 30) % 24 + first
    X = pd.DataFrame({"Hora": [f"{h:02}:00" for h in hour], "x": rng.random(len(hour))})
    assert cvh.audit(X, np.sin(hour / 4) + 0.3 * rng.normal(size=len(hour))) == []


MONTHS = pd.date_range("1996-01-01", periods=120, freq="MS")
QUARTERS = pd.date_range("1990-01-01", periods=120, freq="QS")
PERIODS = {
    "{0.year}年{0.month}月{0.day}日": MONTHS,
    "{0.year}年{0.month}月": MONTHS,
    "{0.year}Q{0.quarter}": QUARTERS,
    "{0.year}-Q{0.quarter}": QUARTERS,
    "Q{0.quarter} {0.year}": QUARTERS,
    "{:%b-%y}": MONTHS,
    "{:%m.%Y}": MONTHS,
    "{0.month}/{0.year}": MONTHS,
    "{0.year}.{0.month}": MONTHS,
    "{:%YM%m}": MONTHS,
}


@pytest.mark.parametrize("spelling", PERIODS)
def test_a_period_is_a_date(spelling, rng):
    dates = PERIODS[spelling]
    X = pd.DataFrame({"p": map(spelling.format, dates), "x": rng.normal(size=120)})
    y = np.arange(120) + rng.normal(size=120)
    assert [found.code for found in cvh.audit(X, y)] == ["time-column"]
    assert cvh.Part(X, y, time=X["p"]).time.tolist() == dates.tolist()
    report = cvh.select_model(X, y, time=X["p"], cv=2)
    assert report.left_out == {} and report.test.value < 2


def test_the_24th_hour_is_the_next_midnight(rng):
    hours = pd.date_range("2024-03-13 01:00", periods=120, freq="h")
    texts = [f"{t:%d.%m.%Y} {t.hour + 1:02}:00" for t in hours - pd.Timedelta(hours=1)]
    X, y = pd.DataFrame({"t": texts}), np.arange(120) + rng.normal(size=120)
    assert cvh.Part(X, y, time=texts).time.tolist() == hours.tolist()
    model = cvh.select_model(X, y, cv=2).model
    same = pd.DataFrame({"t": ["14.03.2024 24:00", "15.03.2024 00:00"]})
    assert np.ptp(model.predict(same)) == 0


def test_a_month_with_a_day_or_a_year_is_refused_with_its_format(rng):
    months = pd.date_range("2015", periods=96, freq="MS")
    X, y = pd.DataFrame({"p": months.strftime("%b-%y")}), rng.normal(size=96)
    assert [found.code for found in cvh.audit(X, y)] == ["time-column"]
    for options in {}, {"time": X["p"]}:
        with pytest.raises(ValueError, match="a day or in a year.*'%b-%y'"):
            cvh.select_model(X, y, **options)
    assert pd.to_datetime(X["p"], format="%b-%y").tolist() == months.tolist()


@pytest.mark.parametrize("spelling", ["{0.month}.{0.year}", "{0.year}.{0.month}"])
def test_months_as_decimals_are_refused_until_they_are_read_as_text(spelling):
    months = pd.date_range("2019", periods=48, freq="MS")
    texts = pd.Series(map(spelling.format, months), name="m")
    with pytest.raises(ValueError, match="wrong order.*dtype={'m': str}"):
        cvh.Part(months, months, time=texts.astype(float))
    assert cvh.Part(months, months, time=texts).time.tolist() == months.tolist()


@pytest.mark.parametrize("spelling", ["%m%Y", "%d%m%Y"])
def test_whole_numbers_that_end_in_the_year_are_refused(spelling):
    days = pd.date_range("2019", periods=700)
    with pytest.raises(ValueError, match="wrong order.*to_datetime"):
        cvh.Part(days, days, time=days.strftime(spelling).astype(int))


@pytest.mark.parametrize(
    "time",
    [
        2019 + np.arange(48) / 12,
        2019 + np.arange(48) / 10,
        [float(f"{month:%Y.%m}") for month in MONTHS],
        [int(f"{month:%Y%m%d}") for month in MONTHS],
        [2019.1, 2019.2, 2020.1, 2020.2],
        np.arange(11900, 12100),
    ],
)
def test_numbers_in_the_order_of_time_are_taken_as_they_are(time):
    assert np.array_equal(cvh.Part(time, time, time=time).time, time)


PORTUGUESE = [
    "jan",
    "fev",
    "mar",
    "abr",
    "mai",
    "jun",
    "jul",
    "ago",
    "set",
    "out",
    "nov",
    "dez",
]
UNREAD = {
    "millions": lambda v: f"{v / 100:.2f}{'MK'[int(v) % 2]}".replace(".", ","),
    "a triangle": lambda v: f"▲{v:.0f}" if v < 500 else f"{v:.0f}",
    "a few triangles": lambda v: f"▲{v:.0f}" if v < 160 else f"{v:.0f}",
    "kg": "{:.0f} kg".format,
    "crowns": "kr {:.2f}".format,
    "two currencies": lambda v: f"{v:.2f} {['EUR', 'USD'][int(v) % 2]}",
    "minutes": lambda v: f"{v // 10:.0f}:{v % 60:02.0f}",
    "hours and minutes": lambda v: f"{v // 60:.0f} h {v % 60:.0f} min",
}


@pytest.mark.parametrize("spell", UNREAD.values(), ids=UNREAD)
def test_numbers_with_a_mark_are_named_as_such(spell, rng):
    X = pd.DataFrame(
        {"v": map(spell, rng.uniform(100, 999, 200)), "x": rng.random(200)}
    )
    (found,) = cvh.audit(X, rng.normal(size=200))
    assert found.code == "unread-values" and found.is_serious
    assert "numbers" in found.message and "na_values" not in found.message


@pytest.mark.parametrize(
    "spell",
    [
        lambda t: f"{t.day} {['января', 'мая', 'июня'][t.month % 3]} {t.year}",
        "{:%G-W%V}".format,
        lambda t: f"令和{t.year - 2018}年{t.month}月{t.day}日",
        lambda t: f"{PORTUGUESE[t.month - 1]}/{t:%y}",
    ],
)
def test_dates_in_an_unknown_form_are_named_as_such(spell, rng):
    X = pd.DataFrame({"d": map(spell, pd.date_range("2020", periods=100, freq="9D"))})
    report = cvh.select_model(X.assign(x=rng.random(100)), rng.normal(size=100), cv=2)
    assert report.left_out == {} and "time-column" in codes(report)
    assert "looks like dates" in finding(report, "unread-values").message


@pytest.mark.parametrize(
    "spell", ["P{:03}", "Room {}", "#{}", "INV-2021-{:04}", "555-{:04}", "INV {}"]
)
def test_labels_with_a_number_are_not_taken_for_amounts(spell, rng):
    X = pd.DataFrame(
        {"v": map(spell.format, rng.permutation(100)), "x": rng.random(100)}
    )
    (found,) = cvh.audit(X, rng.normal(size=100))
    assert found.code in ("id-column", "free-text")


@pytest.mark.parametrize("spelling", ["R$ {:.2f}", "{:.2f} EUR"])
def test_money_is_sent_to_read_table(spelling, rng):
    X = pd.DataFrame({"price": map(spelling.format, rng.uniform(5, 5000, 100))})
    with pytest.raises(ValueError, match="'price' holds numbers as text.*read_table"):
        cvh.select_model(X, rng.normal(size=100))


def test_what_read_table_keeps_as_codes_is_no_number_to_a_model(rng):
    diagnoses = [f"{n:03}.{n % 7}" for n in range(1, 20)] + ["250.10", "250.1", "042"]
    X = pd.DataFrame({"code": rng.choice(diagnoses, 200), "x": rng.random(200)})
    assert cvh.select_model(X, rng.normal(size=200), cv=2).adjustments == []


def test_school_years_are_not_months(rng):
    years = [f"{year}-{year % 100 + 1:02}" for year in range(2005, 2016)]
    X = pd.DataFrame({"season": rng.choice(years, 200), "x": rng.random(200)})
    report = cvh.select_model(X, X["season"].map(years.index) * 1.5, cv=2)
    assert report.adjustments == [] and report.test.value < 0.5
