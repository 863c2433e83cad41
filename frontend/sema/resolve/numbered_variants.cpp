#include "frontend/sema/resolve/numbered_variants.h"

#include <algorithm>

namespace sprout::sema {

void declareVariantNumbers(Items& items, const ir::Data& owner,
                           std::span<const syntax::Variant> written,
                           std::span<ir::Variant> variants) {
  const auto first = std::ranges::find_if(written, &syntax::Variant::number);
  if (first == written.end()) return;

  ir::ConstantId base;
  std::uint32_t offset = 0;
  for (std::size_t index = first - written.begin(); index < written.size(); ++index) {
    if (const syntax::Item* item = written[index].number) {
      const auto* number = item->as<syntax::ConstItem>();
      ir::Constant constant{{number->name.symbol, number->name.span, owner.module, owner.module}};
      constant.type = ir::kI64;
      base = items.program.constants.add(constant);
      items.constantSyntax.grownTo(base) = number;
      offset = 0;
    }
    variants[index].numberBase = base;
    variants[index].numberOffset = offset++;
  }

  const auto withFields = std::ranges::find_if(
      variants, [](const ir::Variant& variant) { return !variant.fields.empty(); });
  if (withFields == variants.end()) return;
  items.diagnostics
      .report(Diag::InvalidVariantNumber, first->number->span,
              "only the variants of an enum without fields can be numbered")
      .label(withFields->span, "this variant has fields")
      .help("give the numbers in a method, with a `match`");
}

}  // namespace sprout::sema
