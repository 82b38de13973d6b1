import pytest
from fake_study import PHONES, fake_study

from hmmdiv.report.view import open_tables
from hmmdiv.settings.report import ReportSettings
from hmmdiv.study.stages import correlate, draw


@pytest.fixture(scope="session")
def odd(tmp_path_factory):
    """A drawn study with markup in its names, and a child's name in its ids and paths."""
    output = tmp_path_factory.mktemp("Wilhelmina")
    study = fake_study(
        output,
        groups=["6", "<b>&amp;$a_b$"],
        phones=[*PHONES[:5], "</script>&$_x$"],
        recipes=[("default", 10), ("<i>&$r_2$", 4)],
        synthetic=True,
        speaker_name=lambda group, number: f"Wilhelmina{group}{number}",
    )
    correlate.run(output, study)
    draw.run(output, ReportSettings(formats=["svg"]))
    return output


@pytest.fixture(scope="session")
def study(odd):
    return open_tables(odd / "tables", ReportSettings())
