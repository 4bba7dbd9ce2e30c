//! Building a graph by writing its arithmetic.

use std::cell::{Cell, RefCell};
use std::ops::{Add, Div, Mul, Neg, Sub};

use super::proto::{self, Attribute, Node, Tensor};

#[derive(Default)]
pub struct Builder {
    pub graph: RefCell<proto::Graph>,
    /// The number of the value that rules read as their inputs.
    input: Cell<usize>,
}

/// A tensor of the graph: an input, a constant or a node's result.
#[derive(Clone, Copy)]
pub(super) struct Value<'a> {
    builder: &'a Builder,
    /// 0 for the graph's input.
    number: usize,
}

impl Builder {
    pub fn input(&self) -> Value<'_> {
        Value { builder: self, number: self.input.get() }
    }

    pub fn read_inputs_as(&self, inputs: Value) {
        self.input.set(inputs.number);
    }

    fn next(&self) -> Value<'_> {
        let graph = self.graph.borrow();
        Value { builder: self, number: graph.node.len() + graph.initializer.len() + 1 }
    }

    fn constant(&self, dims: &[usize], tensor: Tensor) -> Value<'_> {
        let value = self.next();
        let dims = dims.iter().map(|&size| size as i64).collect();
        self.graph.borrow_mut().initializer.push(Tensor { name: value.name(), dims, ..tensor });
        value
    }

    pub fn doubles(&self, dims: &[usize], double_data: Vec<f64>) -> Value<'_> {
        self.constant(dims, Tensor { data_type: proto::DOUBLE, double_data, ..Tensor::default() })
    }

    /// One value for each column.
    pub fn row(&self, values: impl Iterator<Item = f64>) -> Value<'_> {
        let values: Vec<f64> = values.collect();
        self.doubles(&[values.len()], values)
    }

    pub fn indices(&self, dims: &[usize], indices: &[usize]) -> Value<'_> {
        let int64_data = indices.iter().map(|&index| index as i64).collect();
        self.constant(dims, Tensor { data_type: proto::INT64, int64_data, ..Tensor::default() })
    }

    pub fn node<'a>(&'a self, operator: &str, inputs: &[Value<'a>], attributes: &[(&str, i64)]) -> Value<'a> {
        let value = self.next();
        let attribute = |&(name, value): &(&str, i64)| Attribute {
            name: name.to_owned(),
            i: Some(value),
            kind: proto::INT_ATTRIBUTE,
        };
        self.graph.borrow_mut().node.push(Node {
            input: inputs.iter().map(|input| input.name()).collect(),
            output: vec![value.name()],
            op_type: operator.to_owned(),
            attribute: attributes.iter().map(attribute).collect(),
        });
        value
    }

    /// Matrices side by side, with their columns then put in the order of their `places`.
    pub fn merge<'a>(&'a self, parts: &[Value<'a>], places: &[usize]) -> Value<'a> {
        let mut order: Vec<usize> = (0..places.len()).collect();
        order.sort_by_key(|&column| places[column]);
        self.node("Concat", parts, &[("axis", 1)]).columns(&[order.len()], &order)
    }
}

impl<'a> Value<'a> {
    pub fn name(self) -> String {
        if self.number == 0 { "inputs".to_owned() } else { format!("v{}", self.number) }
    }

    pub fn scalar(self, value: f64) -> Self {
        self.builder.doubles(&[], vec![value])
    }

    pub fn apply(self, operator: &str) -> Self {
        self.builder.node(operator, &[self], &[])
    }

    pub fn with(self, operator: &str, other: Self) -> Self {
        self.builder.node(operator, &[self, other], &[])
    }

    pub fn at_least(self, floor: f64) -> Self {
        self.with("Max", self.scalar(floor))
    }

    pub fn at_most(self, ceiling: f64) -> Self {
        self.with("Min", self.scalar(ceiling))
    }

    /// 1 where the comparison holds, and 0 elsewhere.
    pub fn test(self, comparison: &str, other: Self) -> Self {
        self.builder.node("Cast", &[self.with(comparison, other)], &[("to", proto::DOUBLE.into())])
    }

    /// `1 − self`.
    pub fn complement(self) -> Self {
        self.scalar(1.0) - self
    }

    /// Picks columns, into a row of this shape.
    pub fn columns(self, dims: &[usize], indices: &[usize]) -> Self {
        self.builder.node("Gather", &[self, self.builder.indices(dims, indices)], &[("axis", 1)])
    }

    /// Reduces a matrix to one column, or three dimensions to a matrix.
    pub fn reduce(self, operator: &str, axis: usize) -> Self {
        self.builder.node(
            operator,
            &[self, self.builder.indices(&[1], &[axis])],
            &[("keepdims", i64::from(axis == 1))],
        )
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident),*) => {$(
        impl $operator for Value<'_> {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                self.with(stringify!($operator), other)
            }
        }

        impl $operator<f64> for Value<'_> {
            type Output = Self;

            fn $method(self, other: f64) -> Self {
                self.with(stringify!($operator), self.scalar(other))
            }
        }
    )*};
}
operators!(Add add, Sub sub, Mul mul, Div div);

impl Neg for Value<'_> {
    type Output = Self;

    fn neg(self) -> Self {
        self.apply("Neg")
    }
}
