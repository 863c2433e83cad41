-- Edits main.spr and geo.spr in Neovim with the project's plug-in, and prints what it sees.

local function say(text) io.stdout:write(text, '\n') end

local function waitFor(what, condition) assert(vim.wait(60000, condition, 5), 'no ' .. what) end

local function goTo(pattern)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search(pattern, 'c') > 0, pattern)
end

local function ask(method, extra)
  local params = vim.tbl_extend('force', vim.lsp.util.make_position_params(0, 'utf-16'), extra or {})
  local _, reply = next(vim.lsp.buf_request_sync(0, 'textDocument/' .. method, params, 60000))
  return assert(reply.result, method)
end

local function session()
  vim.cmd('edit main.spr')
  goTo('println')
  say(vim.fn.synIDattr(vim.fn.synID(vim.fn.line('.'), vim.fn.col('.'), 1), 'name'))

  waitFor('diagnostic', function() return #vim.diagnostic.get(0) == 1 end)
  local mistake = vim.diagnostic.get(0)[1]
  say(vim.fn.getline(mistake.lnum + 1):sub(mistake.col + 1, mistake.end_col))
  vim.cmd('%substitute/aera/area/')
  waitFor('clean file', function() return #vim.diagnostic.get(0) == 0 end)

  goTo('area')
  say(ask('hover').contents.value)
  vim.lsp.util.apply_workspace_edit(ask('rename', { newName = 'size' }), 'utf-16')
  local edits = ask('formatting', { options = { tabSize = 4, insertSpaces = true } })
  vim.lsp.util.apply_text_edits(edits, vim.api.nvim_get_current_buf(), 'utf-16')
  vim.cmd('silent wall')
  goTo('size')
  vim.lsp.util.jump_to_location(ask('definition'), 'utf-16')
  say(vim.fn.expand('%:t') .. ' ' .. vim.fn.expand('<cword>'))
end

local passed, problem = pcall(session)
if not passed then io.stderr:write(problem, '\n') end
vim.cmd(passed and 'qall!' or 'cquit')
