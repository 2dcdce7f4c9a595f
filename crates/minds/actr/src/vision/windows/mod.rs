//! Experiment windows: items that every model with the window installed sees as features, and can click.
//!
//! Windows outlive a reset. What a model has of one is its [`View`].
//! Never here: drawing.

mod commands;
mod items;
mod text;

use super::FeatureId;
use crate::engine::Engine;
use crate::modules::Faculty;
use crate::motor::is_named;
use items::{Item, Shape};
use mindwright_lisp::{Lisp, Res, Val};
use serde::{Deserialize, Serialize};

pub(super) const FACULTY: Faculty = Faculty {
    name: "AGI",
    commands: commands::TABLE,
    rewind: |engine| {
        engine.windows.viewers.clear();
        if engine.roster.len() == 0 {
            engine.windows.open.clear();
        }
    },
    roots: |engine, _, roots| {
        for window in &engine.windows.open {
            roots.push(window.title);
            window.items.iter().for_each(|item| item.roots(roots));
        }
    },
    ..Faculty::PLAIN
};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct WindowId(u32);

/// An item's place among those made for its window.
type ItemId = u32;

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Window {
    id: WindowId,
    title: Val,
    corner: [i64; 2],
    size: [f64; 2],
    /// All that were made for it, since one that is taken out may be put back.
    items: Vec<Item>,
    /// In the order that they were added.
    shown: Vec<ItemId>,
}

/// What all models share.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Windows {
    /// Oldest first.
    open: Vec<Window>,
    opened: u32,
    /// The names of the models that have installed a window since the last reset, in that order.
    viewers: Vec<Val>,
    /// How many items of each shape have been named.
    named: [u32; 4],
}

/// A window that a model has installed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct View {
    window: WindowId,
    /// The features of the items shown, in the order that they were made.
    features: Vec<(ItemId, FeatureId)>,
}

impl Windows {
    fn get(&self, id: WindowId) -> Option<&Window> {
        self.open.iter().find(|window| window.id == id)
    }

    fn get_mut(&mut self, id: WindowId) -> Option<&mut Window> {
        self.open.iter_mut().find(|window| window.id == id)
    }

    fn titled(&self, lisp: &Lisp, title: Val) -> Option<&Window> {
        let is_alike = |window: &Window| lisp.as_str(title).is_some_and(|title| is_named(lisp, window.title, title));
        self.open.iter().find(|window| window.title == title || is_alike(window))
    }

    /// An item, with the corner of its window.
    fn item(&self, window: WindowId, item: ItemId) -> Option<(Item, [i64; 2])> {
        self.get(window).and_then(|window| Some((*window.items.get(item as usize)?, window.corner)))
    }
}

fn device_list(lisp: &mut Lisp, title: Val) -> Val {
    let parts = [lisp.string("vision"), lisp.string("exp-window"), title];
    lisp.list(&parts)
}

impl Engine {
    fn view_mut(&mut self, window: WindowId) -> Option<&mut View> {
        self.model.vision.views.iter_mut().find(|view| view.window == window)
    }

    /// Runs `task` in each model that has `window` installed, starting with the one that first installed any.
    fn in_each_viewer(
        &mut self,
        lisp: &mut Lisp,
        window: WindowId,
        mut task: impl FnMut(&mut Engine, &mut Lisp) -> Res<()>,
    ) -> Res<()> {
        for index in 0..self.windows.viewers.len() {
            self.in_viewer(lisp, window, index, &mut task)?;
        }
        Ok(())
    }

    fn in_viewer(
        &mut self,
        lisp: &mut Lisp,
        window: WindowId,
        index: usize,
        task: impl FnOnce(&mut Engine, &mut Lisp) -> Res<()>,
    ) -> Res<()> {
        let name = self.windows.viewers.get(index).copied().into();
        self.with_model(lisp, name, |engine, lisp| match engine.view_mut(window) {
            Some(_) => task(engine, lisp),
            None => Ok(()),
        })
        .map(drop)
    }

    pub fn install_window(&mut self, lisp: &mut Lisp, device: Val) -> Res<bool> {
        let (interface, title) = (lisp.first(device), lisp.second(lisp.rest(device)));
        if !is_named(lisp, interface, "vision") {
            let text = "Experiment windows can only be installed for the vision interface, but ~a given.";
            return self.refuse(lisp, text, &[interface]).map(|_| false);
        }
        let Some(window) = self.windows.titled(lisp, title) else {
            return self.refuse(lisp, "Window ~s could not be found when being installed.", &[title]).map(|_| false);
        };
        let (id, corner, vision) = (window.id, window.corner, &mut self.model.vision);
        let mut shown: Vec<ItemId> = window.shown.iter().rev().copied().collect();
        if vision.settings.stable_names {
            shown.sort_by_key(|item| (window.items[*item as usize].corner, window.items[*item as usize].shape));
        }
        vision.centre = [0, 1].map(|axis| corner[axis] as f64 + (window.size[axis] / 2.0).round_ties_even());
        vision.views.push(View { window: id, features: Vec::new() });
        if !self.windows.viewers.contains(&self.model_name()) {
            self.windows.viewers.push(self.model_name());
        }
        self.equip_for_window(lisp, Val::int(corner[0]), Val::int(corner[1]))?;
        shown.into_iter().try_for_each(|item| self.see_item(lisp, id, item)).map(|()| true)
    }

    pub fn remove_window(&mut self, lisp: &mut Lisp, device: Val) -> Res<bool> {
        if let Some(id) = self.windows.titled(lisp, lisp.second(lisp.rest(device))).map(|window| window.id) {
            self.lose_sight(lisp, id, |_| true)?;
            self.model.vision.views.retain(|view| view.window != id);
        }
        Ok(true)
    }

    fn close_window(&mut self, lisp: &mut Lisp, id: WindowId) -> Res<()> {
        let title = self.windows.get(id).map(|window| window.title).into();
        for index in (0..self.windows.viewers.len()).rev() {
            self.in_viewer(lisp, id, index, |engine, lisp| {
                let device = device_list(lisp, title);
                engine.remove_device(lisp, device).map(drop)
            })?;
        }
        self.windows.open.retain(|window| window.id != id);
        Ok(())
    }

    fn show_items(&mut self, lisp: &mut Lisp, window: WindowId, items: &[ItemId]) -> Res<()> {
        self.windows.get_mut(window).into_iter().for_each(|window| window.shown.extend(items));
        self.in_each_viewer(lisp, window, |engine, lisp| {
            items.iter().try_for_each(|item| engine.see_item(lisp, window, *item))
        })
    }

    fn hide_items(&mut self, lisp: &mut Lisp, window: WindowId, goes: impl Fn(ItemId) -> bool) -> Res<()> {
        self.windows.get_mut(window).into_iter().for_each(|window| window.shown.retain(|item| !goes(*item)));
        self.in_each_viewer(lisp, window, |engine, lisp| engine.lose_sight(lisp, window, &goes))
    }

    /// Gives the current model the features of an item.
    fn see_item(&mut self, lisp: &mut Lisp, window: WindowId, id: ItemId) -> Res<()> {
        let Some((item, corner)) = self.windows.item(window, id) else { return Ok(()) };
        let note = |engine: &mut Engine, feature: Option<FeatureId>| {
            engine.view_mut(window).into_iter().for_each(|view| view.features.extend(feature.map(|new| (id, new))));
        };
        let vision = &self.model.vision;
        let usual = vision.axes == [vision.words.screen_x, vision.words.screen_y, vision.words.distance];
        if item.shape == Shape::Text && usual && !item.colour.is_list() && !vision.settings.announced {
            for word in self.lay_out(lisp, &item, corner)? {
                let feature = self.add_word(lisp, word)?;
                note(self, Some(feature));
            }
            return Ok(());
        }
        for description in self.descriptions(lisp, &item, corner)? {
            let name = self.add_feature(lisp, description)?;
            note(self, FeatureId::named(lisp, name));
            self.announce(lisp, "add-visicon-features", &[description])?;
        }
        Ok(())
    }

    /// Takes the features of some items from the current model.
    fn lose_sight(&mut self, lisp: &mut Lisp, window: WindowId, goes: impl Fn(ItemId) -> bool) -> Res<()> {
        let Some(view) = self.view_mut(window) else { return Ok(()) };
        let lost: Vec<_> = view.features.extract_if(.., |(item, _)| goes(*item)).collect();
        let mut features = lost.chunk_by(|a, b| a.0 == b.0).flat_map(|of_item| of_item.iter().rev());
        features.try_for_each(|(_, feature)| self.remove_feature(lisp, *feature))
    }

    fn features_of(&mut self, window: WindowId, item: ItemId) -> Vec<FeatureId> {
        let features = self.view_mut(window).into_iter().flat_map(|view| &view.features);
        features.filter(|(owner, _)| *owner == item).map(|(_, feature)| *feature).collect()
    }

    /// How many features an item has in the first model that sees it.
    fn count_features(&mut self, lisp: &mut Lisp, window: WindowId, item: ItemId) -> Res<Option<usize>> {
        let (shown, mut count) = (self.windows.get(window).is_some_and(|window| window.shown.contains(&item)), None);
        self.in_each_viewer(lisp, window, |engine, _| {
            count.get_or_insert(engine.features_of(window, item).len());
            Ok(())
        })?;
        Ok(count.filter(|_| shown))
    }

    /// Puts `item` in the place of the one numbered `id`, and modifies its features to match.
    fn replace_item(&mut self, lisp: &mut Lisp, window: WindowId, id: ItemId, item: Item) -> Res<()> {
        let Some(Window { items, corner, .. }) = self.windows.get_mut(window) else { return Ok(()) };
        items[id as usize] = item;
        let corner = *corner;
        self.in_each_viewer(lisp, window, |engine, lisp| {
            let features = engine.features_of(window, id);
            let descriptions =
                if features.is_empty() { Vec::new() } else { engine.descriptions(lisp, &item, corner)? };
            for (index, feature) in features.into_iter().enumerate().rev() {
                let (name, slots) = (feature.name(lisp), lisp.rest(lisp.rest(descriptions.get(index).copied().into())));
                let change = lisp.cons(name, slots);
                engine.modify_feature(lisp, change)?;
                engine.announce(lisp, "modify-visicon-features", &[change])?;
            }
            Ok(())
        })
    }

    /// Presses what lies under the current model's mouse, in each window that it has installed.
    pub fn click_windows(&mut self, lisp: &mut Lisp, x: Val, y: Val) -> Res<()> {
        let installed = |window: &&Window| self.model.vision.views.iter().any(|view| view.window == window.id);
        let windows: Vec<WindowId> = self.windows.open.iter().filter(installed).map(|window| window.id).collect();
        let at = [lisp.need_number(x)?.to_f64(), lisp.need_number(y)?.to_f64()];
        for id in windows {
            let Some(window) = self.windows.get(id).filter(|window| covers(window.corner, window.size, at)) else {
                continue;
            };
            let inside = [0, 1].map(|axis| at[axis] - window.corner[axis] as f64);
            let mut items = window.shown.iter().rev().map(|item| window.items[*item as usize]);
            if let Some(item) = items.find(|item| item.clickable && covers(item.corner, item.extent(lisp), inside)) {
                let origin = [0, 1].map(|axis| Val::int(window.corner[axis] + item.corner[axis]));
                let offset = [lisp.subtract(x, origin[0])?, lisp.subtract(y, origin[1])?];
                self.press(lisp, &item, offset)?;
            }
        }
        Ok(())
    }
}

fn covers(corner: [i64; 2], size: [f64; 2], at: [f64; 2]) -> bool {
    (0..2).all(|axis| (0.0..=size[axis]).contains(&(at[axis] - corner[axis] as f64)))
}
