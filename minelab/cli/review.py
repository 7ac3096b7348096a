"""`minelab review` shows the risks that a game's player took."""

from pathlib import Path
from typing import Annotated, Any

import typer

import minelab as ml
from minelab.cli.messages import CommandWording
from minelab.cli.plots import check_output, check_plot, save_plot
from minelab.display import as_percent, counted

_NOTHING_TO_DRAW = "\nThe game has no needless risk, so no picture is drawn."
_RISKY = ("guess", "needless", "too hard")
_HEADINGS = {"bbbv": "3BV", "bbbv_per_second": "3BV/s", "best_seconds": "best time"}
_OF_A_GAME = "file player date level state seconds bbbv bbbv_per_second efficiency guesses needless chance"


def review(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(help="A replay, a recording, an EVFS file or a folder of replays.")],
    every_move: Annotated[
        bool, typer.Option("--all", help="List every move, not only the risky ones.")
    ] = False,
    csv: Annotated[Path | None, typer.Option(help="Write the whole table to this CSV file.")] = None,
    pictures: Annotated[Path | None, typer.Option(help="Draw each needless risk in this folder.")] = None,
    plot: Annotated[
        Path | None,
        typer.Option(help="Draw a game's risks, or a folder's trend, in this .png, .svg or .pdf file."),
    ] = None,
    encoding: Annotated[
        str, typer.Option(help="The text encoding of the player's name, such as gbk or latin-1.")
    ] = "utf-8",
    overwrite: Annotated[bool, typer.Option(help="Replace files that exist.")] = False,
) -> None:
    """Review a played game, or a folder of games.

    For one game, the command prints its statistics and each risky move. A risk is needless if the player could have
    avoided it. For a folder, the command prints a row for each game, and the trend over time.

    For example: minelab review game.avf --plot risks.png
    """
    from minelab.core.files import write_whole
    from minelab.formats.replay_folder import is_collection
    from minelab.reviews.folders import row_for_each

    check_plot(plot)
    check_output(plot, overwrite)
    check_output(csv, overwrite)
    table: Any
    if is_many := is_collection(file):
        if pictures or every_move:
            raise ml.UsageError("--pictures and --all are for one game, not a folder or an EVFS file")
        replays = ml.load_replays(file, encoding)
        table = row_for_each(replays, ml.review)
        if len(table):
            _print_games(table)
        print(replays.report(CommandWording(context.command)))
    else:
        table = ml.review(file if encoding == "utf-8" else ml.load_replay(file, encoding=encoding))
        print(table.summary)
        _print_moves(table if every_move else table[table["verdict"].isin(_RISKY)])
    drawn = {move: pictures / f"move-{move:04}.png" for move in table.needless.index} if pictures else {}
    # The pictures' names are known only now. They are checked first, so that a refusal leaves nothing half done.
    for picture in drawn.values():
        check_output(picture, overwrite)
    if csv:
        write_whole(csv, table.to_csv(index=not is_many).encode(), overwrite)
    if plot:
        save_plot(ml.views.trend(table) if is_many else table.draw(), plot, overwrite)
    if pictures:
        print(
            f"\nDrawing {counted(len(drawn), 'needless risk')} in {pictures}." if drawn else _NOTHING_TO_DRAW
        )
        pictures.mkdir(parents=True, exist_ok=True)
        for move, picture in drawn.items():
            write_whole(picture, ml.views.png(table.draw(move=move)), overwrite)


def _print_games(games: Any) -> None:
    from minelab.reviews.trend import by_period, with_levels

    shown = games.assign(level=with_levels(games)["level"], date=games["date"].dt.strftime("%Y-%m-%d"))
    _print_table(shown[_OF_A_GAME.split()].assign(chance=games["chance"].map(as_percent)))
    if len(games) > 1:
        print("\nOver time, with the median 3BV/s and efficiency, and the needless risks a game:")
        _print_table(by_period(games))


def _print_table(table: Any) -> None:
    from minelab.reviews.trend import efficiency_in_words

    table = table.assign(efficiency=table["efficiency"].map(efficiency_in_words, na_action="ignore"))
    print(table.rename(columns=_HEADINGS).to_string(index=False, na_rep="-", float_format="{:.2f}".format))


def _print_moves(moves: Any) -> None:

    if len(moves):
        print(f"\n{'move':>5}  {'action':<18}{'risk':>7}  {'verdict':<14}best")
    for move in moves.itertuples():
        action, verdict = (
            f"{move.action} {move.x, move.y}",
            f"{move.verdict}, hit" if move.hit else move.verdict,
        )
        best = f"{move.best_x, move.best_y}, risk {as_percent(move.best_risk)}"
        print(f"{move.Index:>5}  {action:<18}{as_percent(move.risk):>7}  {verdict:<14}{best}")
