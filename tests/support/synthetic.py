"""Error-log reports with chosen contents, for what no capture holds: any names, any number."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Sequence

START = datetime(2026, 3, 1, 12)


@dataclass
class Member:
    """It holds `key` of `table`, and waits for what the next member holds."""

    statement: str = "UPDATE accounts SET n = n + 1 WHERE id = 1"
    key: int | str = 1
    table: str = "accounts"
    user: str = "app"
    database: str = "shop"


def lock(member: Member, position: int, owner: int, suffix: str) -> str:
    key = member.key
    value = key.encode() if isinstance(key, str) else (key + 2**31).to_bytes(4, "big")
    table = ".".join(f"`{name.replace('`', '``')}`" for name in (member.database, member.table))
    return (
        f"RECORD LOCKS space id 7 page no {4 + position} n bits 72 index PRIMARY of table {table} "
        f"trx id {owner} lock_mode X locks rec but not gap{suffix}\n"
        "Record lock, heap no 2 PHYSICAL RECORD: n_fields 3; compact format; info bits 0\n"
        f" 0: len {len(value)}; hex {value.hex()}; asc {' ' * len(value)};;\n"
        " 1: len 6; hex 000000022410; asc     $ ;;\n"
        " 2: len 7; hex 010000012b2f57; asc     +/W;;\n\n"
    )


def report(serial: int, members: Sequence[Member], second: int = 0, victim: int = 1) -> str:
    """As MySQL 8.4 logs it, `second` seconds after START. `serial` makes it a distinct event."""
    prefix = f"{(START + timedelta(seconds=second)).isoformat()}.000000Z 0 [Note]"
    heading = f"{prefix} [MY-012469] [InnoDB]  ***"
    text = f"{prefix} [MY-012468] [InnoDB] Transactions deadlock detected, "
    text += "dumping detailed information.\n"
    for at, member in enumerate(members):
        number, following, trx = at + 1, (at + 1) % len(members), (serial + 1) * 1000 + at
        text += (
            f"{heading} ({number}) TRANSACTION: \n"
            f"TRANSACTION {trx}, ACTIVE 1 sec starting index read\n"
            "mysql tables in use 1, locked 1\n"
            "LOCK WAIT 3 lock struct(s), heap size 1128, 2 row lock(s), undo log entries 1\n"
            f"MySQL thread id {number}, OS thread handle 1400, query id {trx} "
            f"10.0.0.1 {member.user} updating\n{member.statement}\n"
            f"{heading} ({number}) HOLDS THE LOCK(S): \n{lock(member, at, trx, '')}"
            f"{heading} ({number}) WAITING FOR THIS LOCK TO BE GRANTED: \n"
            f"{lock(members[following], following, trx, ' waiting')}"
        )
    return text + f"{heading} WE ROLL BACK TRANSACTION ({victim}) \n"


def pair(table: str = "accounts", keys: tuple[int, int] = (1, 2), **fields: str) -> list[Member]:
    """Two members that update each other's row. The table decides the kind."""
    return [
        Member(f"UPDATE {table} SET n = n + 1 WHERE id = {wanted}", held, table, **fields)
        for held, wanted in (keys, keys[::-1])
    ]
