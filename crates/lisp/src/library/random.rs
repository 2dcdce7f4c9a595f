//! `random`, with SBCL's generator (MT19937) and its ways of making numbers from it.

use crate::builtin::{Builtin, function, optional};
use crate::heap::Object;
use crate::known::RANDOM_STATE;
use crate::{Host, Lisp, Number, Res, Val};
use mindwright_core::Random;
use num_bigint::BigUint;
use num_traits::{Signed, Zero};
use serde::{Deserialize, Serialize};

const WORDS: usize = 624;
/// The seed of the state that SBCL starts in.
const FIRST_SEED: u32 = 5489;

/// With no words, it is the state that a Lisp starts in, for which the host's seed stands if it gave one.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Twister {
    words: Vec<u32>,
    next: usize,
}

impl Twister {
    fn from_word(seed: u32) -> Twister {
        let step = |word: &mut u32, index: u32| {
            Some(std::mem::replace(word, (*word ^ *word >> 30).wrapping_mul(1_812_433_253).wrapping_add(index)))
        };
        Twister { words: (1..=WORDS as u32).scan(seed, step).collect(), next: 0 }
    }

    fn from_key(key: &[u32]) -> Twister {
        let (mut words, mut at) = (Twister::from_word(19_650_218).words, 1);
        for turn in 0..WORDS.max(key.len()) + WORDS - 1 {
            let (mixed, index) = (words[at - 1] ^ words[at - 1] >> 30, turn % key.len());
            words[at] = match turn < WORDS.max(key.len()) {
                true => (words[at] ^ mixed.wrapping_mul(1_664_525)).wrapping_add(key[index]).wrapping_add(index as u32),
                false => (words[at] ^ mixed.wrapping_mul(1_566_083_941)).wrapping_sub(at as u32),
            };
            at += 1;
            if at == WORDS {
                (words[0], at) = (words[WORDS - 1], 1);
            }
        }
        words[0] = 1 << 31;
        Twister { words, next: 0 }
    }

    pub fn bytes(&self) -> usize {
        self.words.len() * 4
    }

    fn word(&mut self) -> u32 {
        if self.words.is_empty() {
            *self = Twister::from_word(FIRST_SEED);
        }
        let (at, words) = (self.next, &mut self.words);
        let joined = words[at] & 1 << 31 | words[(at + 1) % WORDS] & !(1 << 31);
        words[at] = words[(at + 397) % WORDS] ^ joined >> 1 ^ ((joined & 1) * 0x9908_b0df);
        self.next = (at + 1) % WORDS;
        let word = words[at] ^ words[at] >> 11;
        let word = word ^ word << 7 & 0x9d2c_5680;
        let word = word ^ word << 15 & 0xefc6_0000;
        word ^ word >> 18
    }
}

pub(super) const TABLE: &[Builtin] = &[
    function("random", 1, 2, |l, _, a| {
        let state = state(l, optional(a, 1))?;
        let number = draw(l, state, a[0])?;
        l.number(number)
    }),
    function("make-random-state", 0, 1, |l, h, a| make_state(l, h, optional(a, 0))),
    function("seed-random-state", 0, 1, |l, h, a| match optional(a, 0) {
        seed if l.is_integer(seed) => {
            let twister = match &l.need_integer(seed)?.to_u32_digits().1[..] {
                [] => Twister::from_word(0),
                [word] => Twister::from_word(*word),
                key => Twister::from_key(key),
            };
            Ok(l.allocate(Object::Random(Box::new(twister))))
        }
        other => make_state(l, h, other),
    }),
];

/// The state that is given, or else the current one.
fn state(lisp: &Lisp, given: Val) -> Res<Val> {
    let state = given.some().or(lisp.global(RANDOM_STATE)).into();
    if matches!(lisp.object(state), Object::Random(_)) { Ok(state) } else { lisp.expected("a random state", state) }
}

fn word(lisp: &mut Lisp, state: Val) -> u32 {
    lisp.counters.drew_random = true;
    let unused = matches!(lisp.object(state), Object::Random(twister) if twister.words.is_empty());
    if unused && let Some(seeded) = &mut lisp.random {
        return (seeded.bits() >> 32) as u32;
    }
    if let Some(Object::Random(twister)) = lisp.object_mut(state) { twister.word() } else { 0 }
}

/// A copy of a state; or for `t` a fresh one, from the host's seed if it gave one and otherwise from its clock.
fn make_state(lisp: &mut Lisp, host: &mut dyn Host, given: Val) -> Res<Val> {
    let state = state(lisp, if given == Val::T { Val::NIL } else { given })?;
    let seeded =
        lisp.random.is_some() && matches!(lisp.object(state), Object::Random(twister) if twister.words.is_empty());
    lisp.spend(WORDS / 4)?;
    if given == Val::T || seeded {
        let now = host.now().filter(|_| lisp.random.is_none()).unwrap_or(0);
        let fresh = Twister::from_key(&[word(lisp, state), word(lisp, state), now as u32, (now >> 32) as u32]);
        if given == Val::T {
            return Ok(lisp.allocate(Object::Random(Box::new(fresh))));
        }
        // A copy must give the numbers that the original goes on to give.
        lisp.objects[state.index()] = Object::Random(Box::new(fresh));
    }
    Ok(lisp.allocate(lisp.object(state).clone()))
}

fn draw(lisp: &mut Lisp, state: Val, limit: Val) -> Res<Number> {
    loop {
        lisp.spend(1)?;
        let word = |lisp: &mut Lisp| u64::from(word(lisp, state));
        match lisp.need_number(limit)? {
            Number::Int(1) => return Ok(Number::Int(0)),
            Number::Int(limit @ 2..) => {
                let mask = u64::MAX >> (limit - 1).leading_zeros();
                let bits = if mask >> 32 == 0 { word(lisp) } else { word(lisp) << 32 | word(lisp) };
                if bits & mask < limit as u64 {
                    return Ok(Number::Int((bits & mask) as i64));
                }
            }
            Number::Single(limit) if limit > 0.0 => {
                let x = limit * (f32::from_bits(1f32.to_bits() | (word(lisp) as u32) << 1 >> 9) - 1.0);
                if x != limit {
                    return Ok(Number::Single(x));
                }
            }
            Number::Double(limit) if limit > 0.0 => {
                let x =
                    limit * (f64::from_bits(1f64.to_bits() | (word(lisp) >> 11 & 0xf_ffff) << 32 | word(lisp)) - 1.0);
                if x != limit {
                    return Ok(Number::Double(x));
                }
            }
            Number::Rational(limit) if limit.is_integer() && limit.is_positive() => {
                let count = limit.numer().bits() / 32 + 3;
                lisp.spend((count * count / 16) as usize)?;
                let bits = (0..count).fold(BigUint::zero(), |bits, _| bits << 32 | BigUint::from(word(lisp)));
                return Ok(Number::Rational(num_bigint::BigInt::from(bits % limit.numer().magnitude()).into()));
            }
            _ => return lisp.expected("a positive integer or float", limit),
        }
    }
}

impl Lisp {
    /// Makes `random` follow `seed`. Without one, it gives the numbers of a fresh SBCL.
    pub fn seed_random(&mut self, seed: u64) {
        self.random = Some(Random::new(seed));
        if self.counters.drew_random {
            let unused = self.allocate(Object::Random(Box::default()));
            self.set_global(RANDOM_STATE, unused);
        }
    }

    /// Whether `random` has been called.
    pub fn drew_random(&self) -> bool {
        self.counters.drew_random
    }
}
