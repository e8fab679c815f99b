from pathlib import Path

FAULTS = Path(__file__).parent
