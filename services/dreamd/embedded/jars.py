"""The broker's jars: fetched once per user by Maven coordinates, and checked against `jars.sha256`."""

import asyncio
import hashlib
import math
import shutil
import tempfile
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

from platformdirs import user_cache_path
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

from dreamd.embedded.children import running_child
from dreamd.embedded.errors import EmbeddedError
from dreamd.embedded.folders import locked_folder


@dataclass(frozen=True)
class Jar:
    sha256: str
    group: str
    artifact: str
    version: str

    @property
    def filename(self) -> str:
        return f"{self.artifact}-{self.version}.jar"

    def is_in(self, folder: Path) -> bool:
        path = folder / self.filename
        return path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() == self.sha256


def pinned_jars() -> list[Jar]:
    lines = files("dreamd.embedded").joinpath("jars.sha256").read_text().splitlines()
    return [Jar(*line.replace(":", " ").split()) for line in lines if not line.startswith("#")]


async def cached_jars(jars: list[Jar]) -> list[Path]:
    """Return the jars' paths, first fetching any that is missing or damaged."""
    cache = user_cache_path("dreamd") / "jars"
    async with locked_folder(cache, patience=math.inf):
        missing = await asyncio.to_thread(lambda: [jar for jar in jars if not jar.is_in(cache)])
        if missing:
            await _fetch(missing, cache)
    return [cache / jar.filename for jar in jars]


async def _fetch(jars: list[Jar], cache: Path) -> None:
    for abandoned in cache.glob("download-*"):
        shutil.rmtree(abandoned, ignore_errors=True)
    console = Console(stderr=True)
    console.print(f"Downloading Apache Kafka into {cache} (first start only)", markup=False, soft_wrap=True)
    columns = TextColumn("Kafka's jars"), BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
    with (
        tempfile.TemporaryDirectory(prefix="download-", dir=cache, ignore_cleanup_errors=True) as scratch,
        Progress(*columns, console=console, redirect_stdout=False, redirect_stderr=False) as progress,
    ):
        staging = Path(scratch)
        bar = progress.add_task("", total=len(jars))
        # Maven knows the user's mirrors and credentials, so it goes first where it is installed.
        download = asyncio.create_task(
            _with_maven(jars, staging, cache / "maven.log")
            if shutil.which("mvn")
            else _with_jgo(jars, staging)
        )
        try:
            while not download.done():
                await asyncio.wait([download], timeout=0.2)
                progress.update(bar, completed=len(list(staging.glob("*.jar"))))
        finally:
            download.cancel()
            await asyncio.wait([download])
        download.result()
        for jar in jars:
            if not jar.is_in(staging):
                raise EmbeddedError(f"the downloaded {jar.filename} does not have its pinned SHA-256")
            (staging / jar.filename).replace(cache / jar.filename)


async def _with_maven(jars: list[Jar], staging: Path, log: Path) -> None:
    items = "".join(
        f"<artifactItem><groupId>{jar.group}</groupId><artifactId>{jar.artifact}</artifactId>"
        f"<version>{jar.version}</version></artifactItem>"
        for jar in jars
    )
    (staging / "pom.xml").write_text(
        "<project><modelVersion>4.0.0</modelVersion>"
        "<groupId>dreamd</groupId><artifactId>broker</artifactId><version>1</version>"
        "<build><plugins><plugin><artifactId>maven-dependency-plugin</artifactId><version>3.8.1</version>"
        f"<configuration><outputDirectory>.</outputDirectory><artifactItems>{items}</artifactItems>"
        "</configuration></plugin></plugins></build></project>"
    )
    command = ["mvn", "--batch-mode", "dependency:copy"]
    async with running_child("mvn", command, log, cwd=staging) as maven:
        try:
            await maven.succeeded()
        except EmbeddedError as error:
            raise EmbeddedError(f"cannot download Kafka: {error} (or take mvn off PATH)") from None


async def _with_jgo(jars: list[Jar], staging: Path) -> None:
    from jgo.maven import MavenContext

    maven = MavenContext(repo_cache=staging / "repository", timeout=60)
    for jar in jars:
        artifact = maven.project(jar.group, jar.artifact).at_version(jar.version).artifact()
        try:
            path = await asyncio.to_thread(artifact.resolve)
        except (OSError, RuntimeError) as error:
            raise EmbeddedError(f"cannot download {jar.filename}: {error}") from error
        shutil.copyfile(path, staging / jar.filename)
