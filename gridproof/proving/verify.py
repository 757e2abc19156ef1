"""`verify`: check a certificate file. This needs no solver library and starts no worker."""

from dataclasses import replace
from pathlib import Path
from time import monotonic

from gridproof.models.errors import InputError
from gridproof.verify.certificate import unpack
from gridproof.verify.checker import verify_certificate
from gridproof.verify.results import Verification


def verify(path: Path) -> Verification:
    started = monotonic()
    try:
        with path.open("rb") as file:
            verification = verify_certificate(unpack(file))
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except InputError as error:
        raise InputError(f"cannot check {path}: {error}") from None
    return replace(verification, seconds=round(monotonic() - started, 4))
