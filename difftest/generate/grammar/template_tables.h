#pragma once

// The built-in templates, as rows of text.
//
// In the tables, a hole is `$`, a letter and a type in brackets:
//   $v(T)  any value                   $s(I)  an integer from 0 to 7
//   $o(T)  an operand of an operator   $d(I)  a divisor that cannot make a division fail
//   $r(T)  a receiver or left operand  $e(I)  an integer at an edge of its type
//   $l(T)  a value of limited size     $m(T)  a place that may be changed
//   $c(T)  a function to call          $t(T)  the type's name
//   $f(T)  a value made anew
// A capital is a type variable. T, U and V are any type; the others have bounds:
//   S Show   E Eq   O Ord   K Hash   J Json   A Add   B Mul   G Neg   P plain data
//   N, M a number   I, X an integer   Z a signed integer   F a float   C of a fixed size

#include "difftest/generate/model/code_template.h"

namespace sprout::difftest::generate {

// A `*` before the result marks a template that multiplies.
struct TemplateRow {
  int weight;
  std::string_view result;
  std::string_view code;
};

using Templates = std::vector<Template>;
void addTemplates(Templates& templates, Feature feature, std::initializer_list<TemplateRow> rows);

// Values and statements.
void addOperatorTemplates(Templates& templates);
void addLibraryTemplates(Templates& templates);
// What may follow `for x in`; the result is the type of `x`.
const Templates& loopSources();
// Statements that are likely to panic.
const Templates& panicTemplates();

}  // namespace sprout::difftest::generate
