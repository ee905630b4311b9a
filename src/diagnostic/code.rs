//! The stable code of every report. `docs/errors.md` lists them.

/// What a report means for the exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Class {
    Warning,
    Mistake,
    Usage,
    Limit,
}

macro_rules! codes {
    ($($class:ident { $($variant:ident = $name:literal,)* })*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub(crate) enum Code { $($($variant,)*)* }

        impl Code {
            pub const ALL: &[Self] = &[$($(Self::$variant,)*)*];

            /// The name that follows `ways::`.
            pub fn name(self) -> &'static str {
                match self { $($(Self::$variant => $name,)*)* }
            }

            pub fn class(self) -> Class {
                match self { $($(Self::$variant => Class::$class,)*)* }
            }
        }
    };
}

codes! {
    Warning {
        NoPaths = "no_paths",
        LongRun = "long_run",
        DefaultStart = "default_start",
        DefaultEnd = "default_end",
        HiddenName = "hidden_name",
        ConstantRule = "constant_rule",
        LateRule = "late_rule",
        SameMove = "same_move",
        UnknownMove = "unknown_move",
        NoMatch = "no_match",
        Outside = "outside",
        Power = "power",
        JoinedDigits = "joined_digits",
        EmptyCell = "empty_cell",
        Punctuation = "punctuation",
        InputShape = "input_shape",
        SkippedLine = "skipped_line",
        InputName = "input_name",
        LostCharacter = "lost_character",
        Bounds = "bounds",
        Unused = "unused",
        UnreachedBound = "unreached_bound",
        WrongPasses = "wrong_passes",
    }
    Mistake {
        // The text of a spec
        Encoding = "encoding",
        Syntax = "syntax",

        // Names, types and places
        UnknownName = "unknown_name",
        Type = "type",
        DuplicateName = "duplicate_name",
        Circular = "circular",
        Arguments = "arguments",
        Place = "place",
        Residue = "residue",
        Grid = "grid",
        MissingStatement = "missing_statement",
        DuplicateStatement = "duplicate_statement",
        ReadOrder = "read_order",
        Walkers = "walkers",

        // The input, and constants
        OutsideGrid = "outside_grid",
        MissingInput = "missing_input",
        LeftoverInput = "leftover_input",
        InputValue = "input_value",
        EmptyField = "empty_field",
        RaggedInput = "ragged_input",
        OutOfRange = "out_of_range",
        BrokenAssume = "broken_assume",
        NegativeCount = "negative_count",
        Layout = "layout",
        RepeatedCell = "repeated_cell",
        EmptyRound = "empty_round",
        EmptyGrid = "empty_grid",
        LayerSize = "layer_size",
        NoDefault = "no_default",
        Modulus = "modulus",

        // Arithmetic
        Overflow = "overflow",
        DivisionByZero = "division_by_zero",
        Index = "index",
        Domain = "domain",
        NoInverse = "no_inverse",
        NoBest = "no_best",

        // Walking
        StartWeights = "start_weights",
        InfinitePaths = "infinite_paths",
        UnboundedOptimum = "unbounded_optimum",

        // Commands
        FailedExample = "failed_example",
        Unformatted = "unformatted",
        BrokenRule = "broken_rule",
        NoInputFound = "no_input_found",
        Difference = "difference",
        Share = "share",
    }
    Usage {
        Usage = "usage",
        File = "file",
    }
    Limit {
        SpecSize = "spec_size",
        Nesting = "nesting",
        ChainLength = "chain_length",
        LetDepth = "let_depth",
        ExpressionSize = "expression_size",
        ListSize = "list_size",
        NumberSize = "number_size",
        InputSize = "input_size",
        Work = "work",
        States = "states",
        Memory = "memory",
        Timeout = "timeout",
        Cancelled = "cancelled",
        OutputSize = "output_size",
        Declined = "declined",
    }
}

#[cfg(test)]
mod tests {
    use super::Code;

    #[test]
    fn the_manual_lists_each_code_once() {
        let rows = include_str!("../../docs/errors.md").lines().filter_map(|line| line.strip_prefix("| `"));
        let mut listed: Vec<_> = rows.filter_map(|row| row.split('`').next()).collect();
        let mut known: Vec<_> = Code::ALL.iter().map(|code| code.name()).collect();
        listed.sort_unstable();
        known.sort_unstable();
        assert_eq!(listed, known);
    }
}
