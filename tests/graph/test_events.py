"""Senders of signals and events, as callers of what listens."""

import pytest

SIGNALS = "from django.dispatch import Signal\nshipped = Signal()\npaid = Signal()\n"
MODELS = """
    from django.db import models
    class Order(models.Model): ...
    class Refund(models.Model): ...
"""
BUS = """
    const { EventEmitter } = require("node:events");
    const bus = new EventEmitter();
    const other = new EventEmitter();
    const NAMES = { SHIPPED: "order:shipped" };
    module.exports = { bus, other, NAMES };
"""


@pytest.mark.parametrize("listening", [
    "@receiver(shipped)\ndef notify(sender): ...",
    "@receiver([paid_too, signals.shipped])\ndef notify(sender): ...",
    "def notify(sender): ...\ndef ready():\n    signals.shipped.connect(notify)",
])  # fmt: skip
def test_a_signal_of_the_tree(repo, listening):
    imports = "from django.dispatch import receiver\nimport signals\nfrom signals import shipped\n"
    repo.check_callers("notify", {"signals.py": SIGNALS, "mail.py": imports + listening, "ship.py": """
        from signals import paid, shipped as sent
        def ship(socket, shipped):
            sent.send(sender=None)  # dispatch
            sent.send_robust(None)  # dispatch
            shipped.send(None)  # possible
            paid.send(sender=None)
            socket.send(b"")
    """})  # fmt: skip
    assert "mail.py::notify" in {row.callee for row in repo.result("callees", "ship.py::ship").callees}


def test_a_listener_hears_only_its_sender(repo):
    repo.check_callers("notify", {"signals.py": SIGNALS, "models.py": MODELS, "main.py": """
        from django.dispatch import receiver
        from models import Order, Refund
        from signals import paid
        @receiver(paid, sender=Order)
        def notify(sender): ...
        def pay(kind):
            paid.send(sender=Order)  # dispatch
            paid.send(sender=Refund)
            paid.send(sender=kind)  # possible
    """})  # fmt: skip


@pytest.mark.parametrize("sender", ["Order", '"shop.Order"'])
def test_saving_a_record_sends_djangos_own_signal(repo, sender):
    repo.check_callers("audit", {"shop/__init__.py": "", "shop/models.py": MODELS, "shop/audit.py": f"""
        from django.db.models.signals import post_save
        from django.dispatch import receiver
        from shop.models import Order
        @receiver(post_save, sender={sender})
        def audit(sender, instance): ...
    """, "shop/views.py": """
        from shop.models import Order, Refund
        def buy(request):
            Order.objects.create()  # dispatch
            first = Order.objects.get(pk=1)
            first.save()  # dispatch
            first.delete()
            Refund().save()
            request.order.save()  # possible
            request.session.save()
    """})  # fmt: skip
    assert "post_save" in repo.result("callers", "audit").unseen[0].detail
    assert {row.line for row in repo.result("callees", "buy").callees if row.through == "event"} == {3, 5, 8}


def test_a_librarys_function_sends_its_signal(repo):
    repo.check_callers("greet", """
        from django.contrib import auth
        from django.contrib.auth.signals import user_logged_in
        def greet(sender, user): ...
        user_logged_in.connect(greet)
        def enter(request, mailbox):
            auth.login(request, None)  # dispatch
            mailbox.login("me")
    """)  # fmt: skip


@pytest.mark.parametrize("decorator", ["@started.connect", '@signal("job-started").connect', "@started.connect_via(1)"])
def test_blinkers_signals_are_the_same_by_name(repo, decorator):
    repo.check_callers("log", {"log.py": f"""
        from blinker import signal
        started = signal("job-started")
        {decorator}
        def log(sender): ...
    """, "job.py": """
        from blinker import signal
        begun, ended = None, None
        job_begun = signal("job-started")
        def run():
            job_begun.send(1)  # dispatch
            signal("job-started").send(1)  # dispatch
            signal("job-ended").send(1)
    """})  # fmt: skip


def test_an_emitter_joins_by_object_and_name(repo):
    repo.check_callers("notify", {"bus.js": BUS, "mail.js": """
        const { bus, NAMES } = require("./bus");
        function notify(order) {}
        bus.on("error", () => {}).once(NAMES.SHIPPED, notify);
    """, "ship.js": """
        const { bus, other } = require("./bus");
        exports.ship = function (unknown) {
          bus.emit("order:shipped", 1); // dispatch
          bus.emit("order:paid", 1);
          other.emit("order:shipped", 1);
          unknown.emit("order:shipped", 1); // possible
        };
    """})  # fmt: skip
    assert "mail.js::notify" in {row.callee for row in repo.result("callees", "ship.js::ship").callees}


def test_a_class_that_extends_an_emitter(repo):
    repo.check_callers("Board.show", {"main.ts": """
        import { EventEmitter } from "events";
        export class Job extends EventEmitter {
          run() {
            this.emit("done"); // dispatch
          }
        }
        export class Upload extends EventEmitter {
          run() { this.emit("done"); }
        }
        export class Board {
          constructor(job: Job) { job.on("done", this.show.bind(this)); }
          show() {}
        }
    """})  # fmt: skip


@pytest.mark.parametrize("listening", ["LISTEN", "exports.start = function () {\n  LISTEN\n};"])
def test_a_listener_without_a_name_leads_to_the_senders_test(repo, listening):
    listen = listening.replace("LISTEN", 'bus.on("paid", (order) => { book(order); });')
    repo.write({
        "bus.js": BUS,
        "books.js": f'const {{ bus }} = require("./bus");\nfunction book(order) {{}}\n{listen}\n',
        "pay.js": 'const { bus } = require("./bus");\nexports.pay = function () { bus.emit("paid", 1); };\n',
        "pay.test.js": 'const { pay } = require("./pay");\ntest("pays", () => { pay(); });\n',
    })  # fmt: skip
    assert {row.path for row in repo.result("tests", "book").tests} == {"pay.test.js"}


def test_a_sender_outlives_its_listeners_name(repo):
    listener = (
        "from django.dispatch import receiver\nfrom signals import paid\n@receiver(paid)\ndef send(sender): ...\n"
    )
    repo.write({"signals.py": SIGNALS + "def pay():\n    paid.send(None)\n", "mail.py": listener}).commit()
    assert "signals.py" not in repo.result("rename", "mail.py::send", "post").patch
    repo.write({"mail.py": None})
    assert repo.result("check").problems == ()
