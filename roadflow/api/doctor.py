"""Finds what would stop a render, before one is tried: settings, keys, prices, prompts and storage."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from functools import partial
from pathlib import Path

from sqlalchemy import Connection

from roadflow.api.probes import TrialCall, probe_image, probe_request, probe_text
from roadflow.core.counts import dollars
from roadflow.core.errors import InputError, RoadflowError, StorageError
from roadflow.core.findings import Notice, notice
from roadflow.core.pictures import Picture, own_picture
from roadflow.core.settings import NO_REVIEW
from roadflow.orchestration.history import damaged_history
from roadflow.plan.revision import DRAFT_DIRECTOR
from roadflow.project import Project
from roadflow.providers.catalog import Catalog, ImageFacts, TextFacts
from roadflow.providers.text.model import TextModel
from roadflow.rules.prompts.pack import pack_versions


class Status(StrEnum):
    OK = "ok"
    WARNING = "warning"
    FAILED = "failed"
    SKIPPED = "skipped"


@dataclass(frozen=True, slots=True)
class Verdict:
    status: Status
    detail: str
    fix: str = ""
    facts: dict[str, object] = field(default_factory=dict)
    """For programs."""
    exit_code: int = 0
    case: str = ""

    @classmethod
    def of(cls, error: RoadflowError) -> "Verdict":
        return cls(Status.FAILED, error.cause, error.fix, exit_code=error.exit_code, case=error.case)


def examine(folder: Path, *, live: bool = False) -> Iterator[tuple[str, Verdict]]:
    """Each check's name and verdict, as it is reached. One that fails does not stop the others."""
    try:
        project = Project.open(folder)
    except RoadflowError as error:
        yield "settings", Verdict.of(error)
        return
    verdicts: dict[str, Verdict] = {}
    checks = _CHECKS | ({} if project.settings.review.model == NO_REVIEW else {"review": _review})
    for name, check in checks.items():
        verdicts[name] = _verdict(partial(check, project))
        yield name, verdicts[name]
    for kind, call in (("text", _text_call), ("image", _image_call)) if live else ():
        failed = [name for name in (f"{kind}_key", "ledger") if verdicts[name].status is Status.FAILED]
        skipped = Verdict(Status.SKIPPED, f"not tried, as {' and '.join(failed)} failed")
        yield f"{kind}_call", skipped if failed else _verdict(partial(call, project))


def _verdict(check: Callable[[], Verdict]) -> Verdict:
    try:
        return check()
    except RoadflowError as error:
        return Verdict.of(error)
    except OSError as error:
        return Verdict.of(StorageError(str(error), fix="check the path, its permissions and the free space"))


def _settings(project: Project) -> Verdict:
    settings = project.settings
    text, image = settings.text.model, settings.image.model
    english = f"text.model is {text}, and image.model is {image}"
    return Verdict(Status.OK, notice(english, "diagnosis.models", text=text, image=image))


def _text_model(project: Project) -> TextModel | None:
    is_draft = project.settings.text.model == DRAFT_DIRECTOR
    return None if is_draft else TextModel.of(project.settings, project.keys)


def _text_key(project: Project) -> Verdict:
    if (model := _text_model(project)) is None:
        return Verdict(Status.OK, notice("the draft director needs no key", "diagnosis.no_key_needed"))
    name = model.route.key_name
    if model.require_key() is None:
        return Verdict(Status.OK, notice(f"{name} is not set, so no key is sent", "diagnosis.key_unset", key=name))
    return _key_set(name)


def _key_set(name: str) -> Verdict:
    return Verdict(Status.OK, notice(f"{name} is set", "diagnosis.key_set", key=name))


def _review(project: Project) -> Verdict:
    """The vision model is a text model under other settings, so it has the same key and price to check."""
    reviewing = Project(
        project.root, project.settings.model_copy(update={"text": project.settings.review}), project.keys
    )
    _text_key(reviewing)
    return _text_price(reviewing)


def _image_key(project: Project) -> Verdict:
    project.image_model.require_key()
    if name := getattr(project.image_model, "key_name", None):
        return _key_set(name)
    return Verdict(Status.OK, notice(f"{project.image_model.name} needs no key", "diagnosis.no_key_needed"))


def _text_price(project: Project) -> Verdict:
    if (model := _text_model(project)) is None:
        return Verdict(Status.OK, notice("the draft director is free", "diagnosis.free"))
    facts = model.facts
    sent, got = dollars(facts.input_usd), dollars(facts.output_usd)
    price = notice(f"{sent} in and {got} out for a million tokens", "diagnosis.token_price", sent=sent, got=got)
    return _priced(project, model.name, facts, None if facts.cost_usd(1, 1) is None else price)


def _image_price(project: Project) -> Verdict:
    name, estimate_usd = project.settings.image.model, project.image_model.quote(probe_request(project)).estimate_usd
    price = notice("free", "diagnosis.free")
    if estimate_usd:
        amount = dollars(estimate_usd)
        price = notice(f"about {amount} a picture, before references", "diagnosis.picture_price", amount=amount)
    facts = Catalog(project.settings.models).image(name) or ImageFacts()
    return _priced(project, name, facts, None if estimate_usd is None else price)


def _priced(project: Project, name: str, facts: TextFacts | ImageFacts, price: Notice | None) -> Verdict:
    move = f"move to {facts.successor or 'a current model'}"
    if facts.is_retired():
        raise InputError(f"{name} was retired on {facts.retires}", fix=move)
    if price is None:
        fix = f'give its prices under [models."{name}"] in roadflow.toml'
        if project.settings.max_cost_usd is not None:
            raise InputError(
                f"the price of {name} is unknown, so max_cost_usd cannot be held", fix, case="price_unknown"
            )
        return Verdict(
            Status.WARNING,
            notice(f"the price of {name} is unknown, so --max-cost is refused", "diagnosis.unpriced", model=name),
            fix,
        )
    if facts.retires:
        english, day = f"{name}: {price}. It retires on {facts.retires}", str(facts.retires)
        return Verdict(
            Status.WARNING, notice(english, "diagnosis.retires", model=name, price=price.message, day=day), move
        )
    return Verdict(Status.OK, notice(f"{name}: {price}", "diagnosis.priced", model=name, price=price.message))


def _pack(project: Project) -> Verdict:
    if residue := project.residue:
        raise RoadflowError("; ".join(finding.problem for finding in residue), residue[0].fix)
    overrides, newest = project.settings.prompts.overrides, pack_versions()[-1]
    detail = project.pack.version + (f", with the overrides in {overrides}" if overrides else "")
    pack = project.pack.version + (f" + {overrides}" if overrides else "")
    if newest != project.pack.version:
        return Verdict(
            Status.OK, notice(f"{detail}. {newest} is newer", "diagnosis.older_pack", pack=pack, newest=newest)
        )
    return Verdict(Status.OK, notice(detail, "diagnosis.pack", pack=pack))


def _ledger(project: Project) -> Verdict:
    ledger, cap_usd = project.ledger, project.settings.max_cost_usd
    if ledger.database.is_sqlite and (damage := ledger.database.read(_sqlite_damage)):
        raise StorageError(f"the ledger is damaged: {damage}", fix=f"restore {project.database_url.database}")
    ledger.database.write(lambda connection: None)
    episodes, spent = ledger.episodes.ids(), ledger.calls.spending()
    detail = f"{'SQLite' if ledger.database.is_sqlite else 'PostgreSQL'}; episodes: {len(episodes)}; spent: {spent}"
    if cap_usd is not None and spent.known_usd >= cap_usd > 0:
        reached = notice(f"{detail}, which reaches the cap", "diagnosis.cap_reached", cap=dollars(cap_usd))
        return Verdict(Status.WARNING, reached, "raise max_cost_usd in roadflow.toml")
    detail += f" of {dollars(cap_usd)}" if cap_usd is not None else ""
    detail = ". ".join([detail, *(each.said.rstrip(".") for each in ledger.calls.overruns())])
    return Verdict(Status.OK, notice(detail, "diagnosis.ledger", n=len(episodes)))


def _history(project: Project) -> Verdict:
    if path := damaged_history(project):
        fix = "the next command that needs it sets it aside and starts afresh; it holds nothing that was paid for"
        return Verdict(Status.WARNING, notice(f"{path} is damaged", "diagnosis.history_damaged"), fix)
    return Verdict(Status.OK, notice("Dagster's history has no damaged file", "diagnosis.history"))


def _sqlite_damage(connection: Connection) -> str | None:
    result = str(connection.exec_driver_sql("PRAGMA quick_check(1)").scalar())
    return None if result == "ok" else result


def _pictures(project: Project) -> Verdict:
    """Every picture is read and hashed: a render trusts a file whose size and date have not changed."""
    project.pictures.blobs.require_room()
    owners = _owners(project)
    faults = {picture: fault for picture in owners if (fault := project.pictures.fault(picture))}
    if not faults:
        intact = notice(
            f"{len(owners)} intact, in {project.pictures.blobs.place('')}", "diagnosis.intact", n=len(owners)
        )
        return Verdict(Status.OK, intact, facts={"damaged": []})
    damaged = [{"picture": each.name, "of": owners[each], "fault": fault} for each, fault in faults.items()]
    listed = "".join(f"\n{', '.join(owners[each])}: {fault}" for each, fault in faults.items())
    fix = "restore those files from a backup, or make the pictures again with `roadflow render --retake`"
    return Verdict(Status.FAILED, f"{len(faults)} of {len(owners)} are damaged:{listed}", fix, {"damaged": damaged}, 1)


def _owners(project: Project) -> dict[Picture, list[str]]:
    """Each picture that the project relies on, with what people call it."""
    episodes = project.ledger.episodes
    plans = {episode: revision.plan for episode in episodes.ids() if (revision := episodes.plan(episode))}
    shots = {
        f"{episode}/{shot.uid}": (f"{episode}.{shot.label}", shot)
        for episode, plan in plans.items()
        for shot in plan.shots
    }
    owners: dict[Picture, list[str]] = {}
    for take in project.ledger.takes.of():
        name = shots[take.owner][0] if take.owner in shots else take.owner
        owners.setdefault(take.picture, []).append(f"{name} take {take.number}")
    own = [(id_, subject.image) for id_, subject in episodes.subjects().items() if subject.image]
    for name, image in (*own, *((name, extra.image) for name, shot in shots.values() for extra in shot.extras)):
        picture, file_name = own_picture(image)
        owners.setdefault(picture, []).append(f"{name} ({file_name})")
    return owners


def _text_call(project: Project) -> Verdict:
    if _text_model(project) is None:
        return Verdict(Status.SKIPPED, "the draft director makes no call")
    return _answered(project.settings.text.model, probe_text(project))


def _image_call(project: Project) -> Verdict:
    if project.image_model.is_sketch:
        return Verdict(Status.SKIPPED, "the sketch renderer makes no call")
    return _answered(project.settings.image.model, probe_image(project))


def _answered(name: str, probe: TrialCall) -> Verdict:
    cost = "an unknown cost" if probe.cost_usd is None else dollars(probe.cost_usd)
    facts: dict[str, object] = {"latency_s": round(probe.latency_s, 3), "cost_usd": probe.cost_usd}
    return Verdict(Status.OK, f"{name} answered in {probe.latency_s:.1f} s, for {cost}", facts=facts)


_CHECKS: dict[str, Callable[[Project], Verdict]] = {
    "settings": _settings,
    "text_key": _text_key,
    "image_key": _image_key,
    "text_price": _text_price,
    "image_price": _image_price,
    "pack": _pack,
    "ledger": _ledger,
    "pictures": _pictures,
    "history": _history,
}
