"""An ORM's managers and lazy objects, with the framework missing and with it in the tree."""

import pytest

SHOP = """
    from django.db import models
    class Other:
        def pay(self): ...
        def due(self): ...
    class Bills(models.QuerySet):
        def due(self):
            return self.filter(due=True)
    class BillManager(models.Manager):
        def get_queryset(self):
            return Bills(self.model)
        def newest(self):
            return self.order_by("day").first()
    class CardManager(models.Manager):
        def issue(self):
            self.model().pay()  # dispatch
    class Card(models.Model):
        objects = CardManager()
        def pay(self): ...
    class Debt(models.Model):
        card = models.ForeignKey("Card", related_name="debts")
        cards = models.ManyToManyField(Card)
        objects = BillManager()
        direct = Bills.as_manager()
        made = models.Manager.from_queryset(Bills)()
        def pay(self): ...
"""
FRAMEWORK = {
    "django/__init__.py": "",
    "django/db/__init__.py": "",
    "django/db/models/__init__.py": "from .base import Model\nfrom .manager import Manager\nfrom .query import QuerySet\n",
    "django/db/models/base.py": "class Model: ...\n",
    "django/db/models/query.py": "class QuerySet:\n    def get(self, **by): ...\n    def filter(self, **by): ...\n",
    "django/db/models/manager.py": "class BaseManager: ...\nclass Manager(make(BaseManager)): ...\n",
}


@pytest.mark.parametrize("framework", [{}, FRAMEWORK], ids=["missing", "in the tree"])
def test_a_manager_gives_its_model(repo, framework):
    uses = """
        from shop import Card, Debt
        def settle():
            Card.objects.get(pk=1).pay()  # dispatch
            Debt.objects.get(pk=1).pay()
            card, _ = Card.objects.filter(a=1).get_or_create(b=2)
            card.pay()  # dispatch
            for debt in Debt.objects.filter(a=1).due():
                debt.pay()
                debt.card.pay()  # dispatch
                debt.cards.all()[0].pay()  # dispatch
            Debt.objects.newest().pay()
            Debt.direct.due().get().pay()
            Debt.made.due().get().pay()
            card.debts.due()
            card.debt_set.due()
    """
    repo.check_callers("Card.pay", framework | {"shop.py": SHOP, "uses.py": uses})
    assert repo.callers("Bills.due") == {("uses.py", line): "dispatch" for line in (7, 12, 13, 14, 15)}


def test_a_manager_hands_its_calls_to_the_query_set(repo):
    uses = """
        from shop import Card
        def find(model):
            Card.objects.get(pk=1)  # dispatch
            model.objects.filter(a=1).get()  # dispatch
            {}.get(1)
    """
    repo.check_callers("QuerySet.get", FRAMEWORK | {"shop.py": SHOP.replace("# dispatch", ""), "uses.py": uses})


def test_a_lazy_object_or_a_proxy_is_what_it_stands_for(repo):
    main = """
        from django.utils.functional import LazyObject, SimpleLazyObject
        from werkzeug.local import LocalProxy
        class Card:
            def pay(self): ...
        class Debt:
            def pay(self): ...
        class LazyCard(LazyObject):
            def _setup(self):
                self._wrapped = Card()
        SimpleLazyObject(Card).pay()  # dispatch
        SimpleLazyObject(Debt).pay()
        LocalProxy(lambda: Card()).pay()  # dispatch
        LazyCard().pay()  # dispatch
    """
    repo.check_callers("Card.pay", main)


def test_a_shortcut_gives_its_model(repo):
    uses = """
        from django.shortcuts import get_list_or_404, get_object_or_404
        from shop import Card, Debt
        def settle():
            get_object_or_404(Card, pk=1).pay()  # dispatch
            get_object_or_404(Card.objects.filter(a=1), pk=1).pay()  # dispatch
            for card in get_list_or_404(Card):
                card.pay()  # dispatch
    """
    repo.check_callers("Card.pay", {"shop.py": SHOP, "uses.py": uses})


def test_a_query_of_flask_sqlalchemy_gives_its_model(repo):
    notes = """
        from flask_sqlalchemy import SQLAlchemy
        db = SQLAlchemy()
        class Note(db.Model):
            def pin(self): ...
        class Board(db.Model):
            def pin(self): ...
        def pin_all(request):
            Note.query.filter_by(a=1).first_or_404().pin()  # dispatch
            Board.query.get(1).pin()
            request.query.first().pin()  # possible
            request.field.query = Note.query
            for note in Note.query.order_by("day").all():
                note.pin()  # dispatch
    """
    repo.check_callers("Note.pin", {"notes.py": notes})


def test_a_query_of_flask_sqlalchemy_has_the_methods_of_its_models_query_class(check_callers):
    check_callers("PersonQuery.get", """
        from flask_sqlalchemy import SQLAlchemy
        from flask_sqlalchemy.query import Query
        db = SQLAlchemy()
        class Person(db.Model):
            class PersonQuery(Query):
                def get(self, number): ...
            query_class = PersonQuery
        class Bill(db.Model): ...
        def find():
            Person.query.get(1)  # dispatch
            Person.query.filter().get(1)  # dispatch
            Bill.query.get(1)
    """)  # fmt: skip
