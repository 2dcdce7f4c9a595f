//! What a new scenario starts from: a mind of each technique that does nothing, and the worlds to put it in.

use mindwright_studio::{Starter, Technique};

pub const TECHNIQUES: &[Technique] = &[
    Technique {
        label: "Statechart",
        about: "States, and what leads from one to another",
        extensions: &["scxml"],
        blank: r#"<scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0" datamodel="ecmascript">
  <state id="Start"/>
</scxml>
"#,
    },
    Technique {
        label: "Behaviour tree",
        about: "Tasks in order of priority",
        extensions: &["xml"],
        blank: r#"<root BTCPP_format="4">
  <BehaviorTree ID="Main">
    <Sequence>
      <AlwaysSuccess/>
    </Sequence>
  </BehaviorTree>
</root>
"#,
    },
    Technique {
        label: "Designer rules",
        about: "Plain sentences, with memory and learning",
        extensions: &["rules"],
        blank: "# A rule is \"When CONDITIONS, STEPS.\" The highest that applies is followed.\n\nWait 1 second.\n",
    },
    Technique {
        label: "Lua",
        about: "A script that acts and waits",
        extensions: &["lua"],
        blank: "-- `main` is called again each time that it returns. It has `see`, `self` and `act`.\n\n\
                function main()\n  wait(1)\nend\n",
    },
    Technique {
        label: "Task network",
        about: "A planner, in HDDL",
        extensions: &["hddl"],
        blank: "; The first task is done over and over. Its methods are tried in order.\n(define (domain mind)\n  \
                (:requirements :hierarchy :typing :method-preconditions)\n\n  (:task live :parameters ())\n  \
                (:method rest :parameters () :task (live)\n    :ordered-subtasks (and)))\n",
    },
    Technique {
        label: "Response rules",
        about: "The rule that best fits the moment wins",
        extensions: &["talker", "txt"],
        blank: "// Of the rules that hold, the one with the most criteria wins.\n\n\
                criterion Idle concept idle required\n\nrule Rest { criteria Idle  applyContext \"resting:1\" }\n",
    },
    Technique {
        label: "ACT-R",
        about: "A model of human memory and timing",
        extensions: &["lisp", "cl", "lsp"],
        blank: ";;; Each kind of percept has a buffer, and a request to the action buffer acts.\n\n\
                (define-model mind\n  (sgp :esc t))\n",
    },
    Technique {
        label: "Soar",
        about: "Operators, subgoals and chunking",
        extensions: &["soar"],
        blank: "# Percepts are on ^io.input-link, and actions go on ^io.output-link.\n\n\
                sp {propose*wait\n   (state <s> ^attribute state ^choices none -^operator.name wait)\n-->\n   \
                (<s> ^operator <o> +)\n   (<o> ^name wait)}\n",
    },
    Technique {
        label: "EPIC",
        about: "Rules with human eyes, ears and hands",
        extensions: &["prs"],
        blank: "(Define Initial_memory_contents\n  (Step Begin))\n\n(Begin\n If ((Step Begin))\n Then ((Delete (Step Begin))))\n",
    },
];

pub const STARTERS: &[Starter] = &[
    Starter {
        world: "building",
        label: "Building",
        about: "A guard, rooms and intruders",
        scenario: r#"runs = 200
time_limit_s = 300

[world]
name = "building"
intruders = "{intruders}"
health = 5
wander_s = 10

[parameters]
intruders = { default = 3, least = 1, most = 50 }

[[agents]]
role = "leader"
mind = "MIND"

[sweep]
intruders = [1, 3, 5, 7]
"#,
        files: &[],
    },
    Starter {
        world: "pacman",
        label: "Pac-Man",
        about: "Pellets, and a ghost that gives chase",
        scenario: r#"runs = 200
time_limit_s = 300

[world]
name = "pacman"
# P is Pac-Man, G a ghost, . a pellet, # a wall. A space is an empty cell.
board = """
P.....
......
......
.....G
"""

[parameters]
ghost_ms = { default = 400, label = "ghost time", unit = "ms", least = 1 }

[[agents]]
role = "pacman"
mind = "MIND"
pace_ms = 250

[[agents]]
role = "ghost"
mind = "others/ghost.lisp"
pace_ms = "{ghost_ms}"

[sweep]
ghost_ms = { from = 200, to = 800, step = 100 }
"#,
        files: &[("others/ghost.lisp", include_str!("../../../../../scenarios/pacman/minds/ghost-smart.lisp"))],
    },
    Starter {
        world: "rps",
        label: "Rock-paper-scissors",
        about: "300 rounds against a bot with a habit",
        scenario: r#"time_limit_s = 900

[world]
name = "rps"
opponent = "{opponent}"

[parameters]
opponent = "prev_move_positive"

[[agents]]
role = "player"
mind = "MIND"

[sweep]
opponent = ["prev_move_positive", "win_nil_lose_positive", "opponent_transitions"]
"#,
        files: &[],
    },
    Starter {
        world: "eaters",
        label: "Eaters",
        about: "Food to gather on a grid",
        scenario: "\n[world]\nname = \"eaters\"\neaters = 1\nsteps = 300\n\n[[agents]]\nrole = \"eater\"\nmind = \"MIND\"\n",
        files: &[],
    },
    Starter {
        world: "vehicle",
        label: "Vehicle",
        about: "A robot with eyes and whiskers",
        scenario: "time_limit_s = 300\n\n[world]\nname = \"vehicle\"\ntargets = 3\n\n[[agents]]\nrole = \"vehicle\"\nmind = \"MIND\"\n",
        files: &[],
    },
    Starter {
        world: "choice",
        label: "Choice task",
        about: "Lights to answer with keys, quickly",
        scenario: "time_limit_s = 300\n\n[world]\nname = \"choice\"\nstimulus = \"light\"\nchoices = 2\n\n\
                   [[agents]]\nrole = \"participant\"\nmind = \"MIND\"\n",
        files: &[],
    },
];
