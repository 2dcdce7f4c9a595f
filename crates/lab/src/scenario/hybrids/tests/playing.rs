//! What delegates, wrappers, stores and teams do. Opening a crate takes 100 ms.

use super::{Files, WORKER, play, setup, work};

const JOB: &str = "delegates.job = { mind = 'job.steps', arguments = { what = 'crate' } }\n";
const LASTING: &str = "delegates.job = { mind = 'job.steps', lasting = true }\n";
pub(super) const TEAM: &str = "time_limit_s = 1\nworld.name = 'line'\n\
    agents = [{ role = 'captain', mind = 'captain.steps' }, { role = 'private', mind = 'private.steps' }]\n\
    [teams.all]\nroles = ['captain', 'private']\nmessages.word = { n = 'number' }\n\
    blackboards.plan.entries = { a = 'number', b = 'number' }\n";

#[test]
fn a_delegate_sees_the_whole_picture_keeps_its_own_clock_and_gives_a_result() {
    let job = "wait 30; do open target=$task.what; do succeed result=7";
    let story = work(JOB, &[("main", "wait 50; do job what=#2"), ("job", job)]);
    assert_eq!(story.orders(), "0.080 s: open target=#2");
    assert_eq!(
        story.said("job", &["task", "reward"]),
        "0: +task; 0: task.name=job; 0: task.what=#2; 130: -task.what=#2; 130: reward"
    );
    assert_eq!(story.said("job", &["0: +crate"]).matches("+crate;").count(), 8);
    assert_eq!(story.said("job", &["label"]).matches("+crate.label=").count(), 9, "several values are added");
    assert_eq!(story.said("main", &["ended", "reward", "task"]), "180: reward; 180: ended with 7");
}

#[test]
fn a_task_ends_by_verdict_failure_or_halt_and_leaves_nothing_running() {
    for (last, ending) in [("done", "done"), ("do fail", "failed"), ("halt", "failed"), ("start succeed; halt", "done")]
    {
        let story =
            work(JOB, &[("main", "do job what=#1"), ("job", &format!("start open target=#1; wait 10; {last}"))]);
        assert_eq!(story.said("main", &["ended"]), format!("10: ended {ending}"));
        assert_eq!(story.orders(), "0.000 s: open target=#1; 0.010 s: cancel action 1");
    }
}

#[test]
fn cancelling_interrupts_each_depth_and_cancels_each_action_once() {
    let nested = "[agents.delegates.job]\nmind = 'job.steps'\nwrappers = [{ mind = 'gate.steps', takes = 'open' }]\n\
        delegates.part = { mind = 'part.steps', lasting = true }";
    let files: Files = &[
        ("main", "start job; wait 40; cancel; cancel"),
        ("job", "start part; do part"),
        ("part", "do open target=#1"),
        ("gate", "until task; do open target=$task.target"),
    ];
    let story = work(nested, files);
    for layer in ["job", "job.part", "job.gate"] {
        assert_eq!(story.said(layer, &["interrupted"]), "40: interrupted", "{layer}");
    }
    assert_eq!(story.orders(), "0.000 s: open target=#1; 0.040 s: cancel action 4");
    assert_eq!(story.said("main", &["ended"]), "40: ended cancelled");
}

#[test]
fn fresh_delegates_overlap_and_each_starts_from_nothing_with_a_seed_of_its_own() {
    let main = "start job what=#1; do job what=#2; do job what=#3";
    let story = work(JOB, &[("main", main), ("job", "count; draw; do open target=$task.what; done")]);
    assert_eq!(story.orders(), "0.000 s: open target=#1; 0.000 s: open target=#2; 0.100 s: open target=#3");
    assert_eq!(story.said("job", &["counts"]), "0: counts 1; 0: counts 1; 0: counts 1");
    let draws = story.said("job", &["draws"]);
    assert_eq!(draws.split("; ").collect::<mindwright_core::Set<_>>().len(), 3);
    assert_eq!(story.outcome.cycles, 3);
}

#[test]
fn a_lasting_delegate_queues_calls_keeps_its_clock_and_wakes_to_the_difference() {
    let main = "start job; do job; do open target=#8; do shout words=hi; wait 50; do job";
    let story = work(LASTING, &[("main", main), ("job", "count; wait 20; do succeed")]);
    assert_eq!(story.said("job", &["counts"]), "0: counts 1; 20: counts 2; 190: counts 3");
    let weight = story.outcome.measures.metrics[0];
    assert_eq!(
        story.said("job", &["190"]),
        format!(
            "190: ended done; 190: -task; 190: reward; 190: -crate; 190: me.score={weight}; 190: crate.next=#1; \
             190: +task; 190: task.name=job; 190: counts 3"
        )
    );
}

#[test]
fn a_delegate_may_replace_a_worlds_action_and_use_the_original() {
    let files: Files =
        &[("main", "do open target=#1"), ("job", "do shout words=mind; do open target=$task.target; done")];
    let story = work("delegates.open.mind = 'job.steps'", files);
    assert_eq!(story.orders(), "0.000 s: shout words=\"mind\"; 0.000 s: open target=#1");
}

#[test]
fn with_a_pace_delegating_and_writing_cost_no_turn() {
    let declared = "pace_ms = 110\nblackboards.notes.entries.n = 'number'\n\
        wrappers = [{ mind = 'gate.steps', takes = ['open'] }]\n";
    let files: Files = &[
        ("main", "do job what=#1; do set-notes n=1; do job what=#2; do job what=#3"),
        ("job", "do set-notes n=2; do open target=$task.what; do succeed"),
        ("gate", "until task; do open target=$task.target; do succeed; again"),
    ];
    let story = work(&format!("{declared}{JOB}"), files);
    assert_eq!(story.orders(), "0.110 s: open target=#1; 0.220 s: open target=#2; 0.330 s: open target=#3");
}

#[test]
fn with_a_pace_a_worlds_action_ends_the_turn_but_starves_no_other_layer() {
    let files: Files = &[("main", "do job what=#1; again"), ("job", "start shout words=a; done")];
    assert_eq!(work(&format!("pace_ms = 200\n{JOB}"), files).orders().matches("shout").count(), 2);
    let files: Files = &[("main", "start job what=#1; do job what=#2"), ("job", "do open target=$task.what")];
    let story = work(&format!("pace_ms = 200\n{JOB}"), files);
    assert_eq!(story.orders(), "0.200 s: open target=#1; 0.200 s: open target=#2");
}

#[test]
fn endless_hand_overs_and_endless_tasks_meet_their_limits() {
    for (main, job, pace, limit) in [
        ("do job what=#1; again", "done", "'own'", "step_work"),
        ("do job what=#1; again", "do fail", "100", "step_work"),
        ("start job what=#1; wait 1; again", "", "'own'", "memory_mib"),
    ] {
        let text = format!("limits = {{ step_work = 50000, memory_mib = 20 }}\n{WORKER}pace_ms = {pace}\n{JOB}");
        let faults = play(&text, &[("main", main), ("job", job)]).outcome.faults;
        assert!(faults[0].to_string().contains(limit), "{}", faults[0]);
    }
}

#[test]
fn warnings_and_faults_pass_through() {
    let story = work(JOB, &[("main", "do job what=#1"), ("job", "start open target=#1; warn; wait 5; crash")]);
    assert_eq!(story.outcome.faults[0].message, "in `job`: it crashed");
    assert_eq!(story.outcome.warnings.to_string(), "warning: it is wary");
    assert_eq!(story.outcome.measures.metrics[3], 1.0, "its action is cancelled");
}

#[test]
fn the_first_wrapper_is_nearest_the_mind() {
    let wrappers = "wrappers = [{ mind = 'near.steps', takes = ['shout'] }, { mind = 'far.steps', takes = ['shout'] }]";
    let files: Files = &[
        ("main", "start shout words=a; do shout words=b; do open target=#1"),
        ("near", "until task; wait 10; do shout words=near; do succeed result=$task.words; again"),
        ("far", "until task; do shout words=$task.words; do succeed; again"),
    ];
    let story = work(wrappers, files);
    let near = "shout words=\"near\"";
    assert_eq!(story.orders(), format!("0.010 s: {near}; 0.020 s: {near}; 0.020 s: open target=#1"));
    assert_eq!(story.said("main", &["ended with \""]), "10: ended with \"a\"; 20: ended with \"b\"");
}

#[test]
fn a_wrapper_hides_kinds_and_shows_its_own_in_their_place() {
    let wrapper = "settings.watches = true\nblackboards.notes.entries.best = 'crate'\n[[agents.wrappers]]\n\
        mind = 'gate.steps'\nhides = ['crate', 'me', 'noise', 'box']\nshows.me = { score = { type = 'number', start = 5 } }";
    let gate = "do set-notes best=#2; do shout words=a; wait 10; do set-me score=$me.score; do open target=#1";
    let story = work(wrapper, &[("main", ""), ("gate", gate)]);
    assert_eq!(
        story.said("main", &[""]),
        "0: sees text; 0: +notes; 0: +me; 0: me.score=5; 0: sound word; 10: me.score=0; 110: reward; 110: sees text; \
         110: sound tone"
    );
    assert_eq!(story.said("gate", &["sees", "notes."]), "0: notes.best=#2");
}

#[test]
fn a_late_delegate_that_watches_is_shown_the_screen() {
    let job = "delegates.job = { mind = 'job.steps', settings.watches = true }";
    let story = work(job, &[("main", "do open target=#1; do job"), ("job", "")]);
    assert_eq!(story.said("job", &["sees box"]).matches("box").count(), 7);
    assert_eq!(story.said("main", &["sees"]), "");
}

#[test]
fn a_blackboard_is_seen_from_inside_only_and_holds_no_dead_link() {
    let declared = "blackboards.notes.entries = { best = 'crate', alert = { type = 'flag', start = false } }\n\
        delegates.job = { mind = 'job.steps', blackboards.own.entries.n = { type = 'number', start = 1 } }";
    let job = "do set-own n=2; do set-notes best=#3 alert=false; done";
    let story = work(declared, &[("main", "do job; do open target=#3; do job; do clear-notes"), ("job", job)]);
    assert_eq!(
        story.said("main", &["notes", "own"]),
        "0: +notes; 0: notes.alert=false; 0: notes.best=#3; 100: -notes.best=#3; 100: -notes.alert=false"
    );
    assert_eq!(story.said("job", &["own.n"]), "0: own.n=1; 0: own.n=2; 0: own.n=1; 0: own.n=2");
}

#[test]
fn an_item_fades_at_the_time_that_its_uses_give() {
    let memory = "memories.seen = { attributes.n = 'number', threshold = 1.0 }";
    let main = "do remember-seen n=1; do remember-seen n=2; do remember-seen n=3; wait 100; \
        do remember-seen n=2.0; do forget-seen n=3";
    let story = work(memory, &[("main", main)]);
    // One use falls below 1 after e^-2 s. For two, t^-0.5 + (t - 0.1)^-0.5 = e at t = 0.5947 s, which is too late.
    assert_eq!(story.said("main", &["+seen", "-seen"]), "0: +seen; 0: +seen; 0: +seen; 100: -seen; 136: -seen");
    // An age below 50 ms counts as that: ln(0.1^-0.5) = 1.151, and ln(0.1^-0.5 + 0.05^-0.5) = 2.033.
    let levels = story.said("main", &["100: seen.activation"]).replace("100: seen.activation=", "");
    assert_eq!(levels, "1.151; 1.151; 1.151; 2.033");
    let longer = play(&format!("{}{memory}", WORKER.replace("0.49", "0.6")), &[("main", main)]);
    assert_eq!(longer.said("worker 0 main", &["-seen"]), "100: -seen; 136: -seen; 595: -seen");
}

#[test]
fn messages_take_their_delay_keep_to_their_range_and_do_not_step_the_world() {
    let files: Files = &[("captain", "do send-word n=1; wait 5; do send-word n=2 to=2"), ("private", "")];
    let heard = |rest: &str| {
        let story = play(&format!("{TEAM}{rest}"), files);
        assert_eq!(story.outcome.measures.metrics, [1.0]);
        ["captain 0 main", "private 1 main", "private 2 main"].map(|who| story.said(who, &["hears"]))
    };
    let [first, second] = ["200: hears word n=1 sender=0", "205: hears word n=2 sender=0"];
    assert_eq!(heard("delay_ms = 200"), ["", first, &format!("{first}; {second}")]);
    assert_eq!(heard("delay_ms = 200\nrange = 10"), ["", first, ""]);
    assert_eq!(heard("range = 10")[1], "0: hears word n=1 sender=0");
}

#[test]
fn a_message_to_no_member_is_warned_of() {
    let warnings =
        |to: u32| play(TEAM, &[("captain", &format!("do send-word n=1 to={to}")), ("private", "")]).outcome.warnings;
    assert!(warnings(2).is_empty());
    assert!(warnings(7).to_string().contains("`word` was sent to agent 7, who has not joined the team"));
}

#[test]
fn the_later_write_to_a_teams_blackboard_wins_entry_by_entry() {
    let files: Files =
        &[("captain", "do set-plan a=1 b=1; wait 400; do clear-plan entry=b"), ("private", "wait 50; do set-plan a=2")];
    let story = play(&format!("{TEAM}delay_ms = 200"), files);
    assert_eq!(story.said("captain 0 main", &["plan."]), "0: plan.a=1; 0: plan.b=1; 250: plan.a=2; 400: -plan.b=1");
    assert_eq!(story.said("private 1 main", &["plan."]), "50: plan.a=2; 200: plan.b=1; 600: -plan.b=1");
}

#[test]
fn a_flood_of_messages_meets_a_limit() {
    let chatter = "start send-word n=1; wait 1; again";
    let text = format!("limits.memory_mib = 1\n{TEAM}delay_ms = 900");
    let faults = play(&text, &[("captain", chatter), ("private", chatter)]).outcome.faults;
    assert!(faults[0].message.contains("more than 1024 messages"), "{}", faults[0]);
}

#[test]
fn a_paced_member_hears_at_its_turn_and_loses_none_by_sending() {
    let team = "pace_ms = 200\n[teams.all]\nroles = 'worker'\ndelay_ms = 50\nmessages.tip = { about = 'crate' }";
    let story = work(team, &[("main", "do send-tip about=#1 to=0; do send-tip about=#2 to=0; do open target=#1")]);
    assert!(story.orders().ends_with("0.200 s: open target=#1"));
    assert_eq!(story.said("main", &["hears"]), "400: hears tip sender=0; 400: hears tip about=#2 sender=0");
}

#[test]
fn in_an_open_world_a_wrapper_may_name_what_is_not_declared() {
    let wrapper = "wrappers = [{ mind = 'gate.steps', takes = 'dance', hides = 'echo-1' }]";
    let text = WORKER.replace("world.name = 'yard'", "world = { name = 'yard', open = true }") + wrapper;
    let story = play(&text, &[("main", "do shout words=a; do shout words=b"), ("gate", "")]);
    assert_eq!(story.said("main", &["echo"]), "0: hears echo-2 loudness=3");
    assert_eq!(story.said("gate", &["echo"]).matches("echo").count(), 2);
}

#[test]
fn stores_alone_leave_a_minds_play_as_it_was() {
    let main: Files = &[("main", "draw; do open target=#1; start open target=#2; wait 20; cancel; do shout words=a")];
    let [plain, stored] = ["", "blackboards.notes.entries.n = 'number'"].map(|declared| work(declared, main));
    assert_eq!((plain.orders(), &plain.outcome), (stored.orders(), &stored.outcome));
    assert!(plain.trace.contains(&stored.said("main", &["draws"])));
}

/// The dabbler faults on any news that its role does not allow, on a dead link, and on a second ending.
#[test]
fn dabblers_in_every_place_pass_the_battery() {
    let rest = "[teams.all]\nroles = ['worker']\ndelay_ms = 40\nmessages.tip = { about = 'link' }\n\
        blackboards.plan.entries = { best = 'any', next = 'crate' }\n\
        [[agents]]\nrole = 'worker'\nmind = 'any.dab'\npace_ms = PACE\n\
        memories.seen = { attributes = { what = 'crate' }, threshold = 0.7 }\n\
        wrappers = [{ mind = 'any.dab', takes = ['shout'], shows.mood = { at = 'link' } }]\n\
        [agents.delegates.think]\nmind = 'any.dab'\nlasting = true\narguments = { of = 'link' }\n\
        wrappers = [{ mind = 'any.dab', takes = ['open'], hides = ['me', 'seen', 'box'] }]\n\
        [agents.delegates.open]\nmind = 'any.dab'\nblackboards.own.entries = { at = 'link' }\n\
        delegates.help = { mind = 'any.dab', lasting = true, arguments = { with = 'link' } }";
    for (timing, pace) in [("now", "'own'"), ("now", "70"), ("clock", "'own'"), ("lockstep", "90")] {
        let world = format!("time_limit_s = 1.7\nworld = {{ name = 'yard', timing = '{timing}' }}\n");
        let setup = setup(&(world + &rest.replace("PACE", pace)), &[]);
        mindwright_battery::check(&setup);
        mindwright_battery::check_reloading(&setup);
    }
}
