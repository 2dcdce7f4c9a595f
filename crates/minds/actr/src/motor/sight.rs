//! What the motor side needs of vision, which is not supported yet.

use crate::engine::Engine;
use mindwright_lisp::{Lisp, Res, Val, fail};

fn unsupported<T>() -> Res<T> {
    fail("vision is not supported")
}

impl Engine {
    pub fn greet_vision_device(&mut self, _: &mut Lisp, _: Val) -> Res<()> {
        Ok(())
    }
    pub fn install_window(&mut self, _: &mut Lisp, _: Val) -> Res<bool> {
        unsupported()
    }
    pub fn remove_window(&mut self, _: &mut Lisp, _: Val) -> Res<bool> {
        unsupported()
    }
    pub fn install_object_creator(&mut self, _: &mut Lisp, _: Val) -> Res<bool> {
        unsupported()
    }
    pub fn remove_object_creator(&mut self, _: &mut Lisp, _: Val) -> Res<bool> {
        unsupported()
    }
    pub fn add_feature(&mut self, _: &mut Lisp, _: Val) -> Res<Val> {
        unsupported()
    }
    pub fn modify_feature(&mut self, _: &mut Lisp, _: Val) -> Res<Val> {
        unsupported()
    }
    pub fn delete_feature(&mut self, _: &mut Lisp, _: Val) -> Res<Val> {
        unsupported()
    }
    pub fn view_distance(&self) -> i64 {
        1080
    }
    pub fn visual_position(&mut self, _: &mut Lisp, _: Val) -> Option<[Val; 3]> {
        None
    }
    pub fn approach_width(&mut self, _: &mut Lisp, _: Val, _: Val, _: Val, _: Val) -> Res<Val> {
        unsupported()
    }
    pub fn pixels_to_angle(&self, _: f32, _: Option<f32>) -> f64 {
        0.0
    }
    pub fn angle_to_pixels(&self, _: f64, _: Option<f64>) -> i64 {
        0
    }
    pub fn click_windows(&mut self, _: &mut Lisp, _: Val, _: Val) -> Res<()> {
        Ok(())
    }
}
