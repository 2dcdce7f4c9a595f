//! The types, chunks and buffers that every model starts with. Their order sets the order in which slots print.

use crate::buffers::{Buffer, GOAL, IMAGINAL, Owner, STANDARD};
use crate::chunks::{Chunk, Slots};
use crate::engine::Engine;
use crate::modules::FACULTIES;
use crate::schema::ChunkType;
use mindwright_lisp::{Lisp, Res, Val};

/// Each type's name, any parent after `<`, and its slots, with any default after `=`. `=*` means the type's name.
const TYPES: &str = "chunk; constant-chunks name; clear clear=t; query-slots state buffer error;
    audio-event onset offset duration pitch kind location id; set-audloc-default<audio-event set-audloc-default=t;
    sound kind content event; generic-action action slots result; simple-action action slots simple=t;
    motor-command cmd; prepare<motor-command cmd=* style hand finger r theta; execute<motor-command cmd=*;
    punch<motor-command hand finger cmd=*; peck<motor-command hand finger r theta cmd=*;
    peck-recoil<motor-command hand finger r theta cmd=*; move-cursor<motor-command object loc hand cmd=*;
    press-key<motor-command key cmd=*; hand-to-home<motor-command hand cmd=*; hand-to-keypad<motor-command cmd=*;
    point-hand-at-key<motor-command hand to-key offsets cmd=*; click-mouse<motor-command cmd=*;
    hand-to-mouse<motor-command cmd=*; hand-to-joystick1<motor-command cmd=*; hand-to-joystick2<motor-command cmd=*;
    speech-command cmd; speak<speech-command cmd=* string speak; subvocalize<speech-command cmd=* string subvocalize;
    time ticks=0; visual-object screen-pos value status color height width; text<visual-object text=t;
    oval<visual-object oval=t; line<visual-object line=t end1-x end1-y end2-x end2-y;
    visual-location screen-x screen-y distance kind color value height width size;
    line-location<visual-location end1-x end1-y end2-x end2-y; set-visloc-default<visual-location set-visloc-default=t;
    vision-command cmd; move-attention<vision-command cmd=* screen-pos scale; start-tracking<vision-command cmd=*;
    assign-finst<vision-command cmd=* object location; clear-scene-change<vision-command cmd=*;
    clear-all-finsts<vision-command cmd=*; color color; phrase!<visual-object phrase!=t objects words colors;
    char-primitive<visual-location kind=* left right; empty-space<visual-object empty-space=t";

/// Request parameters and queries count as slots that no type has.
const UNTYPED: &str = ":recently-retrieved :mp-value :rt-value recently-retrieved scene-change-value scene-change
    modality preparation execution processor last-command :attended :nearest :center attended :finished finished";

/// Chunks that hold their own name, by the slot that holds it. One that is named as its slot holds `t`.
const CHUNKS: [(&str, &str); 11] = [
    ("name", "free busy error empty full failure requested unrequested"),
    ("clear", "clear"),
    (
        "name",
        "digit speech tone word highest lowest sound find-sound set-audloc-default internal external self high middle low",
    ),
    ("cmd", "prepare"),
    ("name", "left right index ring pinkie thumb"),
    (
        "cmd",
        "execute punch peck peck-recoil move-cursor press-key hand-to-home hand-to-keypad point-hand-at-key \
         click-mouse hand-to-mouse hand-to-joystick1 hand-to-joystick2 speak subvocalize",
    ),
    (
        "name",
        "current current-x current-distance current-y clockwise counterclockwise text box line oval char-primitive \
         new find-location",
    ),
    ("cmd", "move-attention assign-finst start-tracking clear-scene-change"),
    ("set-visloc-default", "set-visloc-default"),
    ("cmd", "clear-all-finsts"),
    (
        "color",
        "black red blue green white magenta yellow cyan dark-green dark-red dark-cyan dark-blue dark-magenta \
         dark-yellow light-gray dark-gray gray pink light-blue purple brown",
    ),
];

impl Engine {
    pub fn predefine(&mut self, lisp: &mut Lisp) -> Res<()> {
        let schema = self.model.schema.edit();
        for mut words in TYPES.split(';').map(str::split_whitespace) {
            let mut lineage = words.next().unwrap_or_default().split('<').map(|name| lisp.internal(name));
            let (name, mut new) =
                (lineage.next().into(), ChunkType { parents: lineage.collect(), ..Default::default() });
            for (slot, default) in words.map(|word| word.split_once('=').unwrap_or((word, "nil"))) {
                let default = if default == "*" { name } else { lisp.template(default, &[]) };
                new.slots.push((schema.declare(lisp.internal(slot)), default));
            }
            let inherited = new.parents.iter().flat_map(|parent| schema.types[parent].slots.clone());
            let inherited: Vec<_> =
                inherited.filter(|(slot, _)| new.slots.iter().all(|(own, _)| own != slot)).collect();
            new.slots.extend(inherited);
            schema.add_type(name, new);
        }
        for (name, command) in [("motor-command", "motor action"), ("speech-command", "speech command")] {
            schema.types[&lisp.internal(name)].slots[0].1 = lisp.string(command);
        }
        schema.predefined = schema.types.len();
        for (slot, names) in CHUNKS {
            let slot = lisp.internal(slot);
            for name in names.split_whitespace().map(|name| lisp.internal(name)) {
                let slots = Slots::from_iter([(schema.declare(slot), if name == slot { Val::T } else { name })]);
                self.model.chunks.add(Chunk { immutable: true, slots, ..Chunk::named(name) });
            }
        }
        UNTYPED.split_whitespace().for_each(|name| _ = schema.declare(lisp.internal(name)));
        self.add_buffers(lisp);
        self.set_defaults(lisp)?;
        self.each_faculty(lisp, |faculty| faculty.prepare)
    }

    fn add_buffers(&mut self, lisp: &mut Lisp) {
        for name in STANDARD {
            let owner = match name {
                "imaginal" | "imaginal-action" => Owner::Imaginal,
                "goal" => Owner::Goal,
                "retrieval" => Owner::Declarative,
                _ => Owner::Procedural,
            };
            self.model.buffers.push(Buffer::new(lisp.internal(name), owner, Val::int(0)));
        }
        (self.model.buffers[GOAL].spread, self.model.buffers[IMAGINAL].spread) = (Val::single(0.0), Val::single(1.0));
        (0..)
            .zip(FACULTIES.iter())
            .filter(|(_, faculty)| faculty.extra.is_none())
            .for_each(|(index, _)| self.add_ports(lisp, index));
    }

    /// Adds the buffers of the faculty at `index`.
    pub fn add_ports(&mut self, lisp: &mut Lisp, index: u8) {
        for port in FACULTIES[usize::from(index)].buffers {
            let buffer = Buffer::new(lisp.internal(port.name), Owner::Faculty(index), Val::int(0));
            match STANDARD.iter().position(|name| name.eq_ignore_ascii_case(port.name)) {
                Some(id) if self.model.buffers[id].owner == Owner::Procedural => self.model.buffers[id] = buffer,
                Some(_) => {}
                None => self.model.buffers.push(buffer),
            }
            port.parameters.iter().for_each(|name| _ = self.model.schema.edit().declare(lisp.internal(name)));
        }
    }
}
