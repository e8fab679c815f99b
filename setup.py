"""Finds the packages. pyproject.toml cannot, because two of them lie in folders of other names."""

from setuptools import find_packages, setup

setup(packages=[*find_packages("core"), *find_packages("dashboard"), "gravida_assets", "gravida_settings"])
