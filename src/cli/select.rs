//! `select`: the objects in a box or a lasso.

use std::io::Write;

use serde::Serialize;

use super::{args::SelectArgs, failure::Failure, json, setup::Setup};
use crate::{app::printable, pick::BoxMode};

#[derive(Serialize)]
struct Selected<'a> {
    names: Vec<&'a str>,
}

pub(super) fn run(args: &SelectArgs, out: &mut dyn Write) -> Result<(), Failure> {
    if args.lasso.is_some() && args.mode != BoxMode::Visible {
        return Err("a lasso selects only what is visible; use --box for the other modes".into());
    }
    let setup = Setup::new(&args.scene)?;
    let view = setup.view()?;
    let query = setup.world.query();
    let ids = match args.corners {
        Some([x0, y0, x1, y1]) => query.in_box(&view, [[x0, y0], [x1, y1]], args.mode)?,
        None => query.in_lasso(&view, args.lasso.as_deref().unwrap_or_default())?,
    };
    let names = Vec::from_iter(ids.into_iter().map(|id| setup.world.name(id)));
    if args.json {
        write!(out, "{}", json::line(&Selected { names }))?;
    } else {
        for name in names {
            writeln!(out, "{}", printable(name))?;
        }
    }
    Ok(())
}
