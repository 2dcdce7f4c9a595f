//! The native path against the full engine, and the full engine's sandbox.

use crate::{PATHS, chart, load_alone, printed};
use mindwright_core::{Limits, Random};

struct Maker(Random);

impl Maker {
    fn pick(&mut self, choices: &'static str) -> &'static str {
        let choices: Vec<&str> = choices.split(" # ").collect();
        choices[self.0.below(choices.len() as u64) as usize]
    }

    /// Each `@` in a form is another expression.
    fn expression(&mut self, depth: u32) -> String {
        let form = match self.0.below(if depth == 0 { 2 } else { 8 }) {
            0 => self.pick(
                "0 # 1 # 2 # (-1) # (-0) # 2.5 # 0.1 # 1e21 # 1e-7 # 4294967297 # 0x1f # NaN # Infinity # true # false # null # undefined \
                 # '' # ' ' # '1' # ' 2 ' # '0x10' # '1e3' # 'a' # 'ab' # 'é' # 'length' # [] # [1] # [1,2] # ['a',null] # [[3]] # ({}) # Math.PI",
            ).to_owned(),
            1 => self.pick("n # s # list # table # table.a # table.list # list[0] # list.length # Math.random() # _event # _sessionid").to_owned(),
            2..=4 => {
                let operator = self.pick("+ # + # - # * # / # % # & # | # ^ # << # >> # >>> # < # <= # > # >= # == # != # === # !== # && # ||");
                self.pick("(@ OP @) # (@ OP @) # (@ OP @ + @) # (@ * @ OP @) # (@ == @ OP @)").replace("OP", operator)
            }
            5 => self.pick(
                "(!@) # (- @) # (+ @) # (~@) # (typeof @) # (@ ? @ : @) # (@ ?? @) # (@, @) # [@, @] # ({a: @, 1: @}) # (@).a # (@)?.a.b # (@)[@] \
                 # (@)?.[0] # (@).length # (@ in table) # (@ in list) # (n = @) # (n += @) # (s -= @) # (n++) # (--table.a) # (table[@] = '' + @) \
                 # (list[0] = +@) # (table.a |= @) # list.push('' + @) # table.list.pop() # missing",
            ).to_owned(),
            6 => self.pick(
                "Math.abs(@) # Math.round(@) # Math.floor(@) # Math.sign(@) # Math.sqrt(@) # Math.min(@, @) # Math.max(@, @) # Math.pow(@, @) \
                 # Math.sin(@) # Math.hypot(@, @) # Math.atan2(@, @) # Number(@) # String(@) # Boolean(@) # isNaN(@) # Array.isArray(@) # In('' + @) \
                 # lowest([@, @, @]) # highest([@, @], x => x % 2) # highest([@, @], 'length') # anyOf([@, @]) # anyOf(@)",
            ).to_owned(),
            _ => self.pick(
                "[@, @].filter(x => x > @) # [@, @].map((x, i) => x + i) # [@, @].some(x => x) # [@, @].every(x => [1].some(y => x == y)) \
                 # [@, @].find(x => !x) # [@, @].findIndex(x => x) # (@).indexOf(@) # (@).includes(@) # (@).join(@) # (@).concat(@, @) \
                 # (@).slice(@) # 'abcdef'.slice(@, @) # [1, 2, 3].slice(@, @) # (@).startsWith(@) # (@).endsWith(@) # [@].shift() # (@)?.map(x => x)",
            ).to_owned(),
        };
        form.chars().map(|c| if c == '@' { self.expression(depth - 1) } else { c.into() }).collect()
    }
}

#[test]
fn random_expressions_give_the_same_on_both_paths() {
    let mut errors = 0;
    for seed in 0..40 {
        let mut maker = Maker(Random::new(seed));
        let expressions: Vec<String> = (0..100).map(|at| maker.expression(1 + at % 3)).collect();
        let block = |(at, expression): (usize, &String)| {
            let reset = "n = 3; s = '7'; list = [4, 'x']; table = {a: 1, list: list}";
            let expression = expression.replace('&', "&amp;").replace('<', "&lt;");
            format!(
                "<onentry><script>{reset}</script><log label='{at}' expr=\"[r = {expression}, 1 / r]\"/></onentry>
                 <onentry><log label='after {at}' expr='[n, s, list, table]'/></onentry>"
            )
        };
        let body = format!("<final id='a'>{}</final>", expressions.iter().enumerate().map(block).collect::<String>());
        let [native, full] = [0, 1].map(|path| {
            let chart = load_alone(&chart(&format!("{body}{}", PATHS[path])), &[], Limits::default()).unwrap();
            assert_eq!(chart.engine_reasons().count(), path, "{:?}", chart.engine_reasons().next());
            printed(&chart, "")
        });
        for (native, full) in native.split("; ").zip(full.split("; ")) {
            let at = native.trim_start_matches("after ").split(':').next().and_then(|at| at.parse::<usize>().ok());
            assert_eq!(native, full, "seed {seed}: {:?}", at.map(|at| &expressions[at]));
        }
        errors += 201 - native.split("; ").count();
    }
    assert!((100..1500).contains(&errors), "some of the 4,000 should throw, and most should not: {errors}");
}

fn value_of(expression: &str) -> String {
    let body = format!(
        "<state><onentry><send event='e' delay='90s'/></onentry><transition event='e' target='z'><log expr=\"{expression}\"/></transition></state><final id='z'/>"
    );
    printed(&load_alone(&chart(&body), &[], Limits::default()).unwrap(), "").replace("; final: z", "")
}

#[test]
fn the_engine_has_no_clock_or_door_of_its_own() {
    for (expression, value) in [
        ("new Date().toISOString()", "1970-01-01T00:01:30.000Z"),
        (
            "new (new Date().constructor)().getMinutes() + ' ' + +new Date(1970, 0, 2) + ' ' + Date.parse('1970-01-01T00:00:01')",
            "1 86400000 1000",
        ),
        (
            "['performance', 'WeakRef', 'require', 'std', 'os', 'setTimeout', 'Atomics'].filter((it) => it in globalThis)",
            "[]",
        ),
        ("(() => { const f = () => f(); try { f() } catch (e) { return 'caught' } })()", "caught"),
        ("JSON.stringify([...new Set('aba')].map((it) => `${it}!`))", "[\"a!\",\"b!\"]"),
    ] {
        assert_eq!(value_of(expression), value);
    }
}

#[test]
fn scripts_declare_globals_and_xml_is_a_document() {
    let body = "<datamodel><data id='map'><rooms><room name='hall'>a &amp; b</room></rooms></data></datamodel>
        <script>const TWO = 2; function double(x) { return x * TWO }</script>
        <final id='z'><onentry><script>let x = double(4); var y = x</script><log expr='y'/>
          <log expr=\"map.getElementsByTagName('room').map((it) => it.getAttribute('name') + it.textContent)\"/></onentry></final>";
    assert_eq!(printed(&load_alone(&chart(body), &[], Limits::default()).unwrap(), ""), "8; [\"halla & b\"]; final: z");
}
