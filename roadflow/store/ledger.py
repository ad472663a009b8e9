"""The ledger: everything that a project keeps, except the pictures themselves."""

from sqlalchemy import URL, select

from roadflow.store.answers import Answers
from roadflow.store.calls import Calls
from roadflow.store.comments import Comments
from roadflow.store.database import Database, Now
from roadflow.store.episodes import Episodes
from roadflow.store.facts import Facts
from roadflow.store.imports import Imports
from roadflow.store.leases import Leases
from roadflow.store.orders import Orders
from roadflow.store.read_only import ReadOnlyDatabase, is_read_only
from roadflow.store.retakes import Retakes
from roadflow.store.reviews import Reviews
from roadflow.store.shown import Shown
from roadflow.store.takes import Takes
from roadflow.store.upgrade import upgrade


class Ledger:
    def __init__(self, url: URL) -> None:
        self.database = ReadOnlyDatabase(url) if is_read_only(url) else Database(url)
        upgrade(self.database)
        self.episodes = Episodes(self.database)
        self.answers = Answers(self.database)
        self.takes = Takes(self.database)
        self.imports = Imports(self.database)
        self.comments = Comments(self.database)
        self.reviews = Reviews(self.database)
        self.orders = Orders(self.database)
        self.retakes = Retakes(self.database)
        self.calls = Calls(self.database)
        self.leases = Leases(self.database)
        self.shown = Shown(self.database)
        self.facts = Facts(self.database)

    def now(self) -> float:
        return self.database.read(lambda connection: connection.execute(select(Now())).scalar_one())
