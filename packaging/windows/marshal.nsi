; The installer for one user, who needs no administrator's rights. installer.py gives the defines.
Unicode true
Target amd64-unicode
RequestExecutionLevel user
ManifestDPIAware true
SetCompressor zlib
Name "Marshal"
OutFile "${TARGET}"
; The folder is Marshal's alone, and is not asked for, since an upgrade or the uninstaller empties it.
InstallDir "$LOCALAPPDATA\Programs\Marshal"

!include MUI2.nsh
!include LogicLib.nsh
!define PROGRAM "$INSTDIR\marshal-desktop.exe"
!define LISTING "Software\Microsoft\Windows\CurrentVersion\Uninstall\Marshal"
!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_FINISHPAGE_RUN "${PROGRAM}"
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; Other programs may own these, so Marshal only joins their "Open with" lists.
!macro EachOntologySuffix MACRO
  !insertmacro ${MACRO} .pddl
  !insertmacro ${MACRO} .hddl
  !insertmacro ${MACRO} .ttl
  !insertmacro ${MACRO} .nt
  !insertmacro ${MACRO} .rdf
  !insertmacro ${MACRO} .owl
  !insertmacro ${MACRO} .jsonld
!macroend
!macro Offer SUFFIX
  WriteRegStr HKCU "Software\Classes\${SUFFIX}\OpenWithProgids" "Marshal.Document" ""
!macroend
!macro Withdraw SUFFIX
  DeleteRegValue HKCU "Software\Classes\${SUFFIX}\OpenWithProgids" "Marshal.Document"
!macroend

; A program that is running cannot be deleted, and must not lose its libraries.
!macro RemoveProgram
  ${Do}
    ClearErrors
    Delete "${PROGRAM}"
    Delete "$INSTDIR\marshal.exe"
    ${IfNot} ${Errors}
      ${Break}
    ${EndIf}
    MessageBox MB_RETRYCANCEL "Marshal is running. Close it, and try again." /SD IDCANCEL IDRETRY +2
    Abort
  ${Loop}
  RMDir /r "$INSTDIR\_internal"
!macroend

!macro TellExplorer
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)"
!macroend

Section
  ${If} ${FileExists} "$INSTDIR\uninstall.exe"
    !insertmacro RemoveProgram
  ${EndIf}
  SetOutPath "$INSTDIR"
  File /r "${FILES}"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  CreateShortcut "$SMPROGRAMS\Marshal.lnk" "${PROGRAM}"

  WriteRegStr HKCU "Software\Classes\Marshal.Document" "" "Marshal procedure or ontology"
  WriteRegStr HKCU "Software\Classes\Marshal.Document\DefaultIcon" "" "${PROGRAM},0"
  WriteRegStr HKCU "Software\Classes\Marshal.Document\shell\open\command" "" '"${PROGRAM}" "%1"'
  WriteRegStr HKCU "Software\Classes\.procedure" "" "Marshal.Document"
  !insertmacro EachOntologySuffix Offer
  !insertmacro TellExplorer

  WriteRegStr HKCU "${LISTING}" DisplayName "Marshal"
  WriteRegStr HKCU "${LISTING}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${LISTING}" DisplayIcon "${PROGRAM}"
  WriteRegStr HKCU "${LISTING}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegStr HKCU "${LISTING}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
  WriteRegDWORD HKCU "${LISTING}" NoModify 1
  WriteRegDWORD HKCU "${LISTING}" NoRepair 1
SectionEnd

; Workspaces, settings and unsaved work are elsewhere, and stay.
Section Uninstall
  !insertmacro RemoveProgram
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\Marshal.lnk"
  DeleteRegKey HKCU "Software\Classes\Marshal.Document"
  DeleteRegKey HKCU "Software\Classes\.procedure"
  DeleteRegKey HKCU "${LISTING}"
  !insertmacro EachOntologySuffix Withdraw
  !insertmacro TellExplorer
SectionEnd
