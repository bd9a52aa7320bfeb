//! `inspect(value)`. The call notes its value in a private variable. To see that, a pass is drawn again with an entry
//! point that runs the real one, and then writes the variable in place of the colour.

use naga::{
    Binding, Block, Expression, Function, FunctionResult, Handle, Literal, Module, Scalar, Span, Statement, Type,
    TypeInner, VectorSize,
};

pub(super) const FUNCTION: &str = "inspect";
pub(super) const VARIABLE: &str = "raypick_inspected";

/// A value is stored with these bits flipped, so that a cleared target holds none. They are a NaN that no arithmetic
/// gives. `inspect_view.wgsl` has its twin.
const NO_VALUE: u32 = 0x7fc0_dead;

/// The numbers in a texel that an inspecting pipeline has written. There are none if `inspect` was not called.
pub(in crate::render) fn numbers_in(texel: [u32; 4]) -> impl Iterator<Item = f32> {
    texel.into_iter().take_while(|&bits| bits != 0).map(|bits| f32::from_bits(bits ^ NO_VALUE))
}

/// WGSL has no overloading, so these are tried in turn: one definition for each type of argument.
pub(super) fn definitions() -> impl Iterator<Item = String> {
    let sized = |scalar: &str, count: usize| if count == 1 { scalar.into() } else { format!("vec{count}<{scalar}>") };
    ["f32", "u32", "bool", "i32"].into_iter().flat_map(move |scalar| {
        (1..=4).map(move |count| {
            let [taken, floats, bits] = [scalar, "f32", "u32"].map(|scalar| sized(scalar, count));
            let stored = format!("bitcast<{bits}>({floats}(value)) ^ {bits}({NO_VALUE}u){}", ", 0u".repeat(4 - count));
            let body = format!("{VARIABLE} = vec4u({stored}); return value;");
            format!("var<private> {VARIABLE}: vec4u; fn {FUNCTION}(value: {taken}) -> {taken} {{ {body} }}")
        })
    })
}

/// Has the module's fragment entry point write what was inspected to location 0. Its other outputs stay.
pub(super) fn write_in_place_of_color(module: &mut Module) {
    let Some(index) = module.entry_points.iter().position(|entry| entry.stage == naga::ShaderStage::Fragment) else {
        return;
    };
    let real = module.entry_points[index].function.clone();
    let Some(result) = real.result.clone() else { return };
    let mut outer = Function { name: real.name.clone(), arguments: real.arguments.clone(), ..Default::default() };
    let written = call(module, &mut outer, real);
    let bits_type = add_type(module, TypeInner::Vector { size: VectorSize::Quad, scalar: Scalar::U32 });
    let bits = inspected_bits(module, &mut outer, bits_type);

    let (ty, value) = match module.types[result.ty].inner.clone() {
        TypeInner::Struct { mut members, span } => {
            let mut components = Vec::new();
            for (member, index) in members.iter_mut().zip(0..) {
                if let Some(Binding::Location { location: 0, interpolation, sampling, .. }) = &mut member.binding {
                    *interpolation = Some(naga::Interpolation::Flat);
                    *sampling = None;
                    member.ty = bits_type;
                    components.push(bits);
                } else {
                    components.push(emit(&mut outer, Expression::AccessIndex { base: written, index }));
                }
            }
            let ty = add_type(module, TypeInner::Struct { members, span });
            (ty, emit(&mut outer, Expression::Compose { ty, components }))
        }
        _ => (bits_type, bits),
    };
    outer.body.push(Statement::Return { value: Some(value) }, Span::UNDEFINED);
    outer.result = Some(FunctionResult { ty, binding: result.binding });
    module.entry_points[index].function = outer;
}

/// Makes a plain function of an entry point's, and has `outer` pass its arguments on to it. Returns its result.
fn call(module: &mut Module, outer: &mut Function, mut real: Function) -> Handle<Expression> {
    real.arguments.iter_mut().for_each(|argument| argument.binding = None);
    real.result.iter_mut().for_each(|result| result.binding = None);
    let numbers = 0..real.arguments.len() as u32;
    let arguments = numbers.map(|number| add(outer, Expression::FunctionArgument(number))).collect();
    let function = module.functions.append(real, Span::UNDEFINED);
    let result = add(outer, Expression::CallResult(function));
    outer.body = Block::from_vec(vec![Statement::Call { function, arguments, result: Some(result) }]);
    result
}

/// The variable's value, or zeros in a module that never inspects.
fn inspected_bits(module: &Module, function: &mut Function, bits_type: Handle<Type>) -> Handle<Expression> {
    match module.global_variables.iter().find(|(_, global)| global.name.as_deref() == Some(VARIABLE)) {
        Some((variable, _)) => {
            let pointer = add(function, Expression::GlobalVariable(variable));
            emit(function, Expression::Load { pointer })
        }
        None => {
            let zero = add(function, Expression::Literal(Literal::U32(0)));
            emit(function, Expression::Compose { ty: bits_type, components: vec![zero; 4] })
        }
    }
}

fn add_type(module: &mut Module, inner: TypeInner) -> Handle<Type> {
    module.types.insert(Type { name: None, inner }, Span::UNDEFINED)
}

fn add(function: &mut Function, expression: Expression) -> Handle<Expression> {
    function.expressions.append(expression, Span::UNDEFINED)
}

/// Adds an expression that has to be worked out, at the end of the function's body.
fn emit(function: &mut Function, expression: Expression) -> Handle<Expression> {
    let start = function.expressions.len();
    let handle = add(function, expression);
    function.body.push(Statement::Emit(function.expressions.range_from(start)), Span::UNDEFINED);
    handle
}
