-- Sprout's indentation and comments, and one language server for all buffers.
vim.bo.expandtab = true
vim.bo.shiftwidth = 4
vim.bo.commentstring = '// %s'
vim.bo.comments = ':///,://'
vim.bo.omnifunc = 'v:lua.vim.lsp.omnifunc'

local client = vim.g.sprout_client and vim.lsp.get_client_by_id(vim.g.sprout_client)
if not client then
  -- Neovim 0.7 has only `start_client`.
  local start = vim.lsp.start or vim.lsp.start_client
  vim.g.sprout_client = start({ name = 'sprout', cmd = vim.g.sprout_lsp or { 'sprout', 'lsp' } })
end
if vim.g.sprout_client then
  vim.lsp.buf_attach_client(0, vim.g.sprout_client)
end
