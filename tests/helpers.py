import subprocess
import sys

from sklearn.base import BaseEstimator


class NeverFitted(BaseEstimator):
    """A candidate for calls that must be refused first. No search catches its error."""

    def fit(self, X, y):
        raise SystemExit("A model was fitted.")


def codes(report):
    return [finding.code for finding in report.findings]


def finding(report, code):
    (found,) = [finding for finding in report.findings if finding.code == code]
    return found


def one_line(report):
    """The text report, without its line breaks."""
    return " ".join(repr(report).split())


def run_python(code):
    return subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout
