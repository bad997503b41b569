"""The thread that keeps every open document checked."""

import logging
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from threading import Event, Thread

from symsml.errors import ReadError
from symsml.formats.files import LATEX_SUFFIXES, SUFFIXES
from symsml.formats.latex.roots import Roots
from symsml.formats.sources import opening_through
from symsml.proofreading.judging import judge
from symsml.workers import Cause, Failure, Pool
from symsml.workspace.discovery import Configurations
from symsml.workspace.live import LiveDocument, Session, Snapshot, Stale, Texts, is_file, name_of

_POLL_SECONDS = 1.0

# It is told, in the checker's thread, the root of each open document, and what is now known under one root.
Listener = Callable[[dict[str, str], str, Snapshot | None], None]


def is_document(name: str) -> bool:
    """Any other open file, such as a style, counts only where a document reads it."""
    return name.lower().endswith(SUFFIXES) and not name.lower().endswith(".ipynb")


class Checker:
    """A chapter is checked as part of the root file that includes it. Files that are not open are polled."""

    def __init__(self, listener: Listener, jobs: int) -> None:
        self._listener, self._pool = listener, Pool(judge, jobs)
        self._texts: Texts = {}
        self._roots: dict[str, str] = {}
        self._documents: dict[str, LiveDocument] = {}
        self._changed, self._is_stopped = Event(), False
        self._thread = Thread(target=self._work, daemon=True)
        self._thread.start()

    def update(self, texts: Texts) -> None:
        """These are the open files, with the one that was edited last at the end."""
        self._texts = texts
        self._changed.set()

    def stop(self) -> None:
        self._is_stopped = True
        self._changed.set()
        self._thread.join()

    def _work(self) -> None:
        with self._pool:
            while True:
                self._changed.clear()
                if self._is_stopped:
                    return
                with suppress(Stale):
                    if not self._check_next(self._texts) and not self._changed.wait(_POLL_SECONDS):
                        self._look_at_files()

    def _check_next(self, texts: Texts) -> bool:
        """Check the most urgent document, and tell whether there was one."""
        roots = {name: self._roots.get(name) or _root_of(name, texts) for name in texts if is_document(name)}
        self._roots = dict(roots)
        for root in self._documents.keys() - roots.values():
            del self._documents[root]
            self._listener(roots, root, None)
        for root in reversed(roots.values()):
            document = self._documents.setdefault(root, LiveDocument(root))
            if not document.is_checked_with(texts):
                self._check(document, texts, partial(self._listener, roots, root))
                # A root may have stopped including its chapter.
                self._roots = {name: each for name, each in roots.items() if each != root or name in document.names}
                return True
        return False

    def _check(self, document: LiveDocument, texts: Texts, show: Callable[[Snapshot], None]) -> None:
        session = Session(self._pool, self._changed.is_set, show)
        try:
            document.check(texts, session)
        except Stale:
            raise
        except Exception as error:
            # The next edit may get round the bug, so the server goes on.
            logging.getLogger(__name__).exception("checking %s", document.name)
            document.fail(texts, str(Failure(Cause.BUG, repr(error))), session)

    def _look_at_files(self) -> None:
        for document in self._documents.values():
            if document.dependencies.have_changed():
                document.last = None
                self._roots.clear()


def _root_of(name: str, texts: Texts) -> str:
    if not is_file(name) or not name.lower().endswith(LATEX_SUFFIXES):
        return name
    # A configuration that can't be read is reported when the file is checked.
    with suppress(ReadError), opening_through(lambda file: texts.get(name_of(file))):
        macros = Configurations().of(Path(name).parent).macros
        return name_of(str(Roots(set(), macros).root_of(Path(name))))
    return name
