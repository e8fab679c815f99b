"""Finds the packages. pyproject.toml cannot, because two of them lie in folders of other names."""

from setuptools import find_packages, setup

found = [package for folder in ("core", "cli", "dashboard") for package in find_packages(folder)]
setup(packages=[*found, "gravida_assets", "gravida_settings"])
