"""A game in the terminal: the table is printed, and the person types their moves."""

import io
import sys
import time

from ..agents import BuiltInAgent
from ..engine import Game
from .table.human_game import Frame, HumanGame
from .table.scene import Scene
from .table.words import PERSON
from .terminal_input import typed_move
from .terminal_screen import Screen

_SECONDS_A_MOVE = 0.5


def play(game: Game, opponent: BuiltInAgent) -> None:
    """Play `game` from seat 0, with `opponent` in every other seat, until it ends or the person leaves."""
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")  # A stray byte is one more mistyped card.
    screen, human = Screen(game.options), HumanGame(game)
    try:
        screen.show_help()
        while not game.over:
            _play_hand(human, opponent, screen)
    except (EOFError, KeyboardInterrupt):
        screen.say("\nYou leave the table.")


def _play_hand(human: HumanGame, opponent: BuiltInAgent, screen: Screen) -> None:
    hand_number = human.game.hands_played + 1
    frames = human.deal(opponent)
    screen.show_deal(frames[0].scene, hand_number)
    scene = _tell(frames, screen)
    while not scene.result:
        screen.show_table(scene)
        scene = _tell(_ask_for_move(human, opponent, scene, screen), screen)
    screen.show_result(scene)
    if screen.is_watched and not human.game.over:
        _read(screen, "Press Enter for the next hand. ")


def _ask_for_move(human: HumanGame, opponent: BuiltInAgent, scene: Scene, screen: Screen) -> list[Frame]:
    while True:
        match _read(screen, "> "):
            case "?" | "hint":
                screen.say(human.hint().text, "cyan")
            case "rules":
                screen.show_rules()
            case "help":
                screen.show_help()
            case typed:
                try:
                    move = typed_move(typed, scene, human.game.options.naming)
                except ValueError as mistake:
                    screen.say(str(mistake), "yellow")
                    screen.show_choices(scene)
                else:
                    return human.play(move, opponent)


def _read(screen: Screen, prompt: str) -> str:
    typed = " ".join(screen.read(prompt).lower().split())
    if typed in ("q", "quit", "exit"):
        raise EOFError
    return typed


def _tell(frames: list[Frame], screen: Screen) -> Scene:
    """Returns the table after the last frame."""
    for frame in frames:
        for event in frame.events:
            if screen.is_watched and event["seat"] != PERSON:
                time.sleep(_SECONDS_A_MOVE)
            screen.show_event(event)
    return frames[-1].scene
