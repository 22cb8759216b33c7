from setuptools import Distribution, setup  # type: ignore


class BinaryDistribution(Distribution):
    """Tags the wheel with its platform, since it holds a compiled library."""

    def has_ext_modules(self) -> bool:
        return True


setup(
    name="opdev_examples",
    version="0.1.0",
    packages=["opdev_examples"],
    package_data={"opdev_examples": ["*.so"]},
    distclass=BinaryDistribution,
)
