//! Carries plain data into and out of a context, and its exceptions out.

use super::host::Exact;
use crate::datum::{DEEPEST, Datum, TOO_DEEP, Text};
use crate::model::{Failure, Meter, Outcome};
use mindwright_core::ObjectId;
use rquickjs::function::IntoArgs;
use rquickjs::object::Property;
use rquickjs::{Array, Coerced, Ctx, Error, FromJs, Function, IntoJs, Object, Result, Value};

pub struct Bridge<'js, 'm> {
    pub ctx: Ctx<'js>,
    pub meter: &'m mut Meter,
    /// What went wrong on this side.
    pub broken: Option<Failure>,
    /// Whether to refuse functions and instances of classes, rather than copy what can be copied.
    pub wants_plain: bool,
}

impl<'js> Bridge<'js, '_> {
    /// Calls one of the prelude's functions.
    pub fn call<T: FromJs<'js>>(&self, name: &str, arguments: impl IntoArgs<'js>) -> Result<T> {
        self.ctx.globals().get::<_, Object>(" chart")?.get::<_, Function>(name)?.call(arguments)
    }

    fn fail<T>(&mut self, failure: Failure) -> Result<T> {
        self.broken = Some(failure);
        Err(Error::Unknown)
    }

    pub fn spend(&mut self, spend: impl FnOnce(&mut Meter) -> Outcome<()>) -> Result<()> {
        spend(self.meter).or_else(|failure| self.fail(failure))
    }

    pub fn explain(&mut self, error: Error) -> Failure {
        let message = match (self.broken.take(), error) {
            (Some(failure), _) => return failure,
            (None, Error::Allocation) => return Failure::Memory,
            (None, Error::Exception) => match self.ctx.catch() {
                // With no room even for an error, QuickJS throws null.
                thrown if thrown.is_null() => return Failure::Memory,
                thrown => match thrown.as_exception() {
                    Some(error) => error.message(),
                    None => thrown.get::<Coerced<String>>().ok().map(|it| it.0),
                },
            },
            (None, other) => Some(other.to_string()),
        };
        self.ctx.catch();
        match message.as_deref() {
            Some("out of memory") => Failure::Memory,
            message => Failure::Thrown(message.unwrap_or("an exception was thrown").into()),
        }
    }

    pub fn import(&mut self, datum: &Datum) -> Result<Value<'js>> {
        let ctx = self.ctx.clone();
        self.spend(|meter| meter.work(1 + if let Datum::Text(text) = datum { text.len() as u64 / 64 } else { 0 }))?;
        match datum {
            Datum::Undefined => Ok(Value::new_undefined(ctx)),
            Datum::Null => Ok(Value::new_null(ctx)),
            Datum::Flag(flag) => flag.into_js(&ctx),
            Datum::Number(number) => Exact(*number).into_js(&ctx),
            Datum::Text(text) => text.as_str().into_js(&ctx),
            Datum::Percept(object) => self.call("percept", (object.0,)),
            Datum::Xml(text) => self.document(text),
            Datum::List(items) => items.iter().map(|item| self.import(item)).collect::<Result<Vec<_>>>()?.into_js(&ctx),
            Datum::Table(fields) => {
                let object = Object::new(ctx)?;
                for (key, value) in fields {
                    object.prop(
                        key.as_str(),
                        Property::from(self.import(value)?).writable().enumerable().configurable(),
                    )?;
                }
                Ok(object.into_value())
            }
        }
    }

    /// Each node goes over as its parent's index, its name, its attributes and its text.
    fn document(&mut self, text: &str) -> Result<Value<'js>> {
        let Ok(document) = roxmltree::Document::parse(text) else { return text.into_js(&self.ctx) };
        let node = |node: roxmltree::Node<'_, '_>| {
            let parent = Datum::Number(node.parent().map_or(0.0, |parent| parent.id().get().into()));
            let name = if node.is_root() {
                "#document"
            } else if node.is_text() {
                "#text"
            } else {
                node.tag_name().name()
            };
            let attributes =
                node.attributes().map(|it| (Text::new(it.name()), Datum::Text(it.value().into()))).collect();
            let text = node.text().filter(|_| node.is_text()).map_or(Datum::Null, |text| Datum::Text(text.into()));
            Datum::List(vec![parent, Datum::Text(name.into()), Datum::Table(attributes), text])
        };
        let nodes = self.import(&Datum::List(document.descendants().map(node).collect()))?;
        self.call("documentOf", (text, nodes))
    }

    pub fn export(&mut self, value: Value<'js>, depth: usize) -> Result<Datum> {
        if depth > DEEPEST {
            return self.fail(Failure::Thrown(TOO_DEEP.into()));
        }
        self.spend(|meter| meter.grow(64))?;
        if let Some(text) = value.as_string() {
            let text = text.to_string_lossy()?;
            return self.spend(|meter| meter.grow(text.len() as u64)).map(|()| Datum::Text(text.into()));
        }
        let Some(object) = value.as_object() else {
            let simple = value.as_number().map(Datum::Number).or(value.as_bool().map(Datum::Flag));
            return Ok(simple.unwrap_or(if value.is_null() { Datum::Null } else { Datum::Undefined }));
        };
        let class: Value = self.call("classify", (value.clone(),))?;
        match (class.as_number(), class.as_string(), class.as_bool()) {
            (Some(id), ..) => Ok(Datum::Percept(ObjectId(id as u32))),
            (_, Some(text), _) => Ok(Datum::Xml(text.to_string_lossy()?.into())),
            (.., Some(false)) if self.wants_plain => self.fail(Failure::Thrown("this is not plain data".into())),
            _ if value.is_function() => Ok(Datum::Undefined),
            _ => self.export_parts(object, value.as_array(), depth + 1),
        }
    }

    fn export_parts(&mut self, object: &Object<'js>, array: Option<&Array<'js>>, depth: usize) -> Result<Datum> {
        if array.is_some() {
            let length = object.get::<_, f64>("length")? as u32;
            return (0..length).map(|at| self.export(object.get(at)?, depth)).collect::<Result<_>>().map(Datum::List);
        }
        let keys = object.keys::<String>().collect::<Result<Vec<_>>>()?;
        let field = |key: String| Ok((Text::new(&key), self.export(object.get(key)?, depth)?));
        keys.into_iter().map(field).collect::<Result<_>>().map(Datum::Table)
    }
}
