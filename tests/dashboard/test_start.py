import json
import subprocess
import sys

from gravida.cohorts.examples import EXAMPLES
from gravida_dashboard.views import start
from scripts.build_start_picture import STORED, births, picture

LOADED = "import sys, gravida_dashboard.views.start; print(*sys.modules)"


def test_the_stored_picture_is_that_of_a_fresh_fit():
    """If the example or the network has changed, run scripts/build_start_picture.py."""
    assert json.loads(STORED.read_text()) == picture(births())


def test_every_example_is_offered():
    assert list(start.EXAMPLES) == list(EXAMPLES)


def test_start_loads_no_modelling_library():
    loaded = subprocess.run([sys.executable, "-c", LOADED], capture_output=True, text=True, check=True).stdout
    assert {"pandas", "scipy", "sklearn"} & set(loaded.split()) == set()
